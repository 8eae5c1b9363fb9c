"""Two weeks of a Chinese-speaking learner preparing for N1, as a tutor would play them. Model-written."""

from support import vocabulary

STORY = "港の灯"
PAGE = "老人は激怒した。村の人々は王を信じることができず、黙って港の灯を見つめていた。老人の威厳に、誰もが黙った。"
WORDS = [
    ("見落とす", "みおとす", "看漏", "N1", "大事なメールを見落とした。"),
    ("見逃す", "みのがす", "错过；放过", "N1", "最終回を見逃してしまった。"),
    ("取り組む", "とりくむ", "致力于", "N2", "新しい課題に取り組んでいる。"),
    ("促す", "うながす", "催促", "N1", "係員が注意を促した。"),
    ("妨げる", "さまたげる", "妨碍", "N1", "騒音が睡眠を妨げている。"),
    ("配慮", "はいりょ", "关照，照顾", "N1", "環境への配慮が必要だ。"),
    ("把握", "はあく", "掌握", "N1", "状況を正しく把握する。"),
    ("勉強", "べんきょう", "学习", "N5", "毎日図書館で勉強している。"),
]


def first_chat(tutor):
    tutor.update_profile(
        language="zh",
        target_level="N1",
        exam_date="2026-07-05",
        timezone="Asia/Shanghai",
        add_note="母语是中文，喜欢小说",
    )
    items = []
    for expression, reading, meaning, level, example in WORDS:
        items.append(vocabulary(expression, reading=reading, meaning_zh=meaning, jlpt_level=level, example=example))
    items.append(
        {
            "item_type": "grammar",
            "expression": "〜ざるを得ない",
            "meaning_zh": "不得不",
            "example": "雨で中止せざるを得なかった。",
        }
    )
    return tutor.record_session(items=items, summary="第一次课：定了七月考 N1，学了九个词。", next_steps="练口语")


def speaking_chat(tutor):
    slips = [
        ("取り組む", "particle", "問題を取り組んでいます", "問題に取り組んでいます"),
        (None, "particle", "駅に友達を会った", "駅で友達に会った"),
        ("見落とす", "confusion", "見逃しました", "見落としました"),
    ]
    mistakes = []
    for item, problem, said, correct in slips:
        mistakes.append(
            {
                "activity_type": "speaking",
                "item_id": item,
                "problem_type": problem,
                "user_answer": said,
                "expected_answer": correct,
            }
        )
    rule = "見落とす是没注意到；見逃す是错过或故意放过。"
    return tutor.record_session(
        mistakes=mistakes,
        relations=[
            {
                "from_item_id": "見落とす",
                "to_item_id": "見逃す",
                "relation_type": "confusable_with",
                "explanation": rule,
            }
        ],
        reviews=[{"item_id": "勉強", "review_type": "speaking", "score": 5}],
        summary="聊了工作。助词 に 和 を 常出错。",
        next_steps="区分 見落とす 和 見逃す",
    )


def reading_chat(tutor):
    analysis = tutor.analyze_text(text=PAGE)
    chosen = {"激怒": ("げきど", "勃然大怒"), "威厳": ("いげん", "威严"), "黙る": ("だまる", "沉默")}
    items = []
    for word in analysis["unsaved"]:
        if word["expression"] in chosen:
            reading, meaning = chosen[word["expression"]]
            quotation = {"example": word["sentence"], "example_source": "quoted", "source": STORY}
            items.append(vocabulary(word["expression"], reading=reading, meaning_zh=meaning, **quotation))
    tutor.record_session(items=items, summary="读了一页小说。")
    return analysis


def daily_review(tutor):
    wrong = {"見落とす": "見逃す", "促す": "妨げる", "妨げる": "促す"}
    for row in tutor.get_due_reviews()["items"]:
        if row["expression"] in wrong:
            tutor.review(row["id"], 1, "recall", user_answer=wrong[row["expression"]])
        else:
            tutor.review(row["id"], 3, row["review_type"])


def two_weeks(tutor):
    for day in (first_chat, speaking_chat, reading_chat, daily_review, daily_review):
        day(tutor)
        tutor.clock.advance(days=1)
    tutor.clock.advance(days=8)
