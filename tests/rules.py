"""The rules of a review, written out again so that a test need not ask the product what to expect."""

DAY = 86_400
# By score.
WAIT_SECONDS = [600, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY]


def mastery_after(mastery, score):
    gap = score / 5 - mastery
    share = 0.25 if gap > 0 else 0.35
    return mastery + share * gap
