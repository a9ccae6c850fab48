"""Reviews stored hands in the background, for the screens that add them up."""

from functools import partial

from cardhall.protocol import messages as to
from cardhall.session.session import Session
from cardhall.store.archive import Filter
from cardhall.store.reviews import review_some

REVIEW_SLICE = 0.1


async def review_a_while(session: Session, which: Filter, hands: int) -> bool:
    """Says whether any hand was left to review."""
    archive, found = session.archive, False
    # Adding up takes longer the more hands there are, so it is done less often.
    for _ in range(5 + hands // 5000):
        reviews = await session.in_bulk(partial(review_some, archive, which, REVIEW_SLICE))
        if not reviews:
            break
        await session.hall.ask(to.SaveReviews(archive.standard_key, reviews))
        found = True
    return found
