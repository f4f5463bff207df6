"""Tell page furniture, such as credits and calls to subscribe, from an article's own sentences.

A phrase alone does not decide it, since "Sign up for the vaccine and you will die" opens like a call to
subscribe. A sentence is dropped only if it also says next to nothing beyond the page itself.
"""

import re

_MOST_WORDS = 35
# Beside a phrase that only furniture uses, this many other words are still no claim.
_MOST_OTHER_WORDS = 2

# What follows such a label is the headline of another article, or a credit.
_LABEL = re.compile(r"\W*(?:read (?:more|also|next)|like this|(?:photo|image)s?(?: source| credits?)?) ?:")
_COMMAND = re.compile(
    r"\W*(?:please |or |you can (?:also )?)?(?:sign up|subscribe|click|follow (?:us|him|her|me|gazette)"
    r"|share (?:this|on)|read (?:more|also|next)|newsletters?|by (?:signing up|subscribing)|donate)\b"
)
_CREDIT = re.compile(
    r"\W*(?:(?:additional )?reporting by|(?:photo|image)s? (?:by|source)|originally (?:published|appeared))"
)
_PHRASE = re.compile(
    r"\b(?:(?:sign(?:ing)? up|subscribe) (?:now|here|today|(?:for|to) (?:our|my|free|gazette))\b"
    r"|(?:our|my|this|free|daily|weekly|gazette)(?:'s)? (?:\S+ ){0,3}newsletters?\b|click here"
    r"|(?:follow|like) (?:us|him|her|me) on (?:twitter|facebook|instagram|telegram|social|x\b)"
    r"|read more ?(?::|here)|share (?:this(?::| article| story| post)|on (?:facebook|twitter))"
    r"|all rights reserved|copyright \(?[\dc]\d*\b|(?:we use|accept) cookies|getty images"
    r"|(?:photo|image)s? ?(?:via\b|credit|courtesy|caption|:)"
    r"|featured image|contributed to this (?:report|story|article)|editing by|return to the top"
    r"|your (?:browser (?:does|is)|inbox)|leave a (?:comment|reply)"
    r"|(?:article|story|post|piece) (?:was )?originally (?:published|appeared)"
    r"|(?:support|help) (?:us|me|gazette|(?:our|my) (?:work|journalism|site|channel))\b"
    r"|(?:on|via|through|our|my) (?:patreon|paypal|subscribestar)|(?:make|consider) (?:a donation|donating)"
    r"|(?:see|read|view|watch) the (?:original|full|rest|whole|entire)\b|continue reading)"
)
# The same calls in the other languages that a shipped model reads.
_FOREIGN_PHRASE = re.compile(
    r"\b(?:lesen sie (?:auch|mehr|hier)|abonnieren sie|unterstützen sie uns|folgen sie uns|hier bestellen"
    r"|suscríb[ea][ts]e|síguenos|te puede interesar|le[ea]r? (?:también|más)|derechos reservados"
    r"|abonnez-vous|suivez-nous|lire aussi|droits réservés|leia (?:também|mais)|siga-nos|direitos reservados"
    r"|citește și|abonează-te|urmărește-ne|newsletter|patreon)\b"
)
_PAGE_WORDS = """
a about access account additional advertisement after agree alerts all also an and any app appeared are
article articles as at below best biggest box breaking briefing browser by can caption channel click comment
comments consider content continue contributed cookies copyright courtesy coverage credit credits daily day
delivered direct directly do does donate donating donation editing email emails entire every exclusive
facebook family featured file follow for free friends from full gazette get getty go headlines help her here
him if image images in inbox independent information instagram is it its join journalism keep latest learn
leave like link list mailing make me media miss more morning most my never new news newsletter newsletters
next not now of on or original originally other our out page patreon paypal permission photo photos piece
please policy post privacy published read reading receive reply report reporting republished reserved rest
return rights s see sent share sign signing site social source stay stories story straight subscribe
subscribing subscription support telegram terms the this to today top twitter up updates us use via video
view visit want was watch we website week weekday weekly whole with work writer writers writing x you your
youtube
"""
_OF_THE_PAGE = frozenset(_PAGE_WORDS.split())


def is_furniture(sentence: str) -> bool:
    """Return whether a sentence speaks only of the page or its outlet, so that dropping it loses no claim."""
    if not resembles_furniture(sentence):
        return False
    lower = sentence.lower()
    others = [word for word in re.findall(r"[^\W\d]+", sentence) if word.lower() not in _OF_THE_PAGE]
    besides_names = [word for word in others if not word[0].isupper()]
    if _LABEL.match(lower) or (_CREDIT.match(lower) and not besides_names):
        return True
    if _PHRASE.search(lower):
        return len(others if sentence.isupper() else besides_names) <= _MOST_OTHER_WORDS
    return not others


def resembles_furniture(sentence: str) -> bool:
    """Return whether a sentence is worded like furniture, whatever else it says."""
    lower = sentence.lower()
    return sentence.count(" ") < _MOST_WORDS and bool(
        any(opening.match(lower) for opening in (_LABEL, _COMMAND, _CREDIT))
        or any(phrase.search(lower) for phrase in (_PHRASE, _FOREIGN_PHRASE))
    )
