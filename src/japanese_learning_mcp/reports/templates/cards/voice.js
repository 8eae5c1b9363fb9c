// Saying a word aloud, where the device has a Japanese voice.

const VOICES_LOAD_MS = 3_000;
const SPEECH_RATE = 0.9;

const voice = {
  /** One on the device comes first, since the others send the word to the browser's maker. */
  get chosen() {
    const all = window.speechSynthesis?.getVoices() ?? [];
    const fitting = all.filter((each) => /^ja([-_]|$)/i.test(each.lang));
    return fitting.find((each) => each.localService) ?? fitting[0];
  },

  /** A browser lists its voices some time after it is first asked. */
  loaded() {
    this.loading ??= new Promise((resolve) => {
      if (!window.speechSynthesis || this.chosen) return resolve();
      speechSynthesis.onvoiceschanged = () => this.chosen && resolve();
      setTimeout(resolve, VOICES_LOAD_MS);
    });
    return this.loading;
  },

  /** By its reading, since a voice would guess at the kanji. */
  say(item) {
    const readings = alternativesIn(item.reading).filter((each) => KANA.test(each));
    const sounds = item.item_type === "kanji" ? readings.join("、") : readings[0];
    const utterance = new SpeechSynthesisUtterance(sounds || alternativesIn(item.expression)[0]);
    utterance.lang = "ja-JP";
    utterance.voice = this.chosen;
    utterance.rate = SPEECH_RATE;
    speechSynthesis.cancel();
    speechSynthesis.speak(utterance);
  },
};
