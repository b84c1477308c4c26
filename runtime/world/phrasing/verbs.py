"""What the dictionary leaves open about the verbs in a relation's name."""

from ..english import PREPOSITIONS, lemma_of, lemmas, word_set

BE = word_set("is was are were")
MODALS = word_set("can cannot could did does may must should will")
# Nouns too, but far more often verbs in a relation's name: "supplies", against "tags".
_VERBS_FIRST = word_set("""
    aid attack back beat bind block buy call carry catch cause chair challenge coach command control cost count cover
    cross cure design dislike draw drink drive edit end export face fear feature feed fight fish flow fly follow form
    fund grow guard guide handle hate head help hold host hunt implement import influence insure judge lead like link
    live love make mention mentor mine monitor move need nest offer orbit overlap paint pass play power prey produce
    rate reach read reference release report return review ride rule run sail sell serve share ship show sign sponsor
    stand star start stock stop store study supply support take talk target test touch track trade train travel treat
    trigger trust tutor use visit watch wear win work worship
""")
# Before a preposition their past tense is active: "studied at", against "stored in".
ACTIVE = word_set("""
    act agree appear apply arrive begin belong collaborate come compete contribute crash debut depart die emigrate end
    enrol escape evolve expire fall fight flee fly go graduate grow happen invest join land lecture live lose migrate
    move occur originate participate perform play premiere qualify race reign report reside resign retire return run
    sail serve settle sign sing sink star start stay study succeed teach testify train travel visit vote win work
""")
# States are passive in the present ("is owned by"), events in the past ("was founded by").
STATES = word_set("""
    administer affect allow block border cause coach control cover distribute drive eat employ follow fund govern head
    hold host inhabit inhibit keep know lead like maintain manage need operate own pollinate power protect regulate
    represent require rule run sell serve speak sponsor supervise supply support surround teach treat use
""")
EVENTS = word_set("""
    acquire adapt award bear build buy bury capture create destroy develop discover donate draft educate elect establish
    film form found give invent kill launch loan open paint publish raise record release write
""")
NO_PASSIVE = word_set("be become cost equal fit have lack resemble suit weigh")


def is_verb(word: str, after: list[str] | None = None) -> bool:
    """Whether a name that goes on with `after` starts with a verb in the present."""
    parts = lemmas(word)
    lemma = lemma_of(word, "VERB")
    if lemma is None or word in PREPOSITIONS or not (word == lemma or word.endswith("s")):
        return False
    if len(parts) == 1:
        return True
    if not after:
        return word != lemma and lemma in _VERBS_FIRST
    if after[0] == "of":
        return False
    if after[-1] in PREPOSITIONS - {"of"}:
        return word != lemma or (lemma in ACTIVE and len(after) == 1)
    return word != lemma and lemma in _VERBS_FIRST
