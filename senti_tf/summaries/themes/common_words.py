"""English words that belong to no subject, and so never name a theme."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What follows one of these and ends its phrase is nearly always a noun: "my bag is", "the wait."
DETERMINERS = _words("the a an this these my our your ur their his its no another every")
ADJECTIVES = _words("good great best excellent nice bad poor worst terrible awful horrible")
# A noun with no determiner still shows after these: "on hold", "for dinner".
PREPOSITIONS = _words("of for with without on at in about from after during")
# What mostly follows these, with no determiner, is a place or a verb: "to Oslo", "to check".
BEFORE_PLACES = _words("to in from")
# What stands before one of these, or after an adjective above, is being judged: "the food was".
LINKING_VERBS = _words("is are was were isn't aren't wasn't weren't")
# What opens a clause and stands before one of these is its subject: "wifi keeps dropping".
AUXILIARIES = LINKING_VERBS | _words("has hasn't keeps does doesn't didn't won't will never")
CONJUNCTIONS = _words("and but because when")
# What stands before one of these is a verb, so the noun has ended: "the app logs me".
OBJECTS = _words("me us my our")

GRAMMAR = (
    DETERMINERS
    | PREPOSITIONS
    | ADJECTIVES
    | _words(
        """
        i me mine we us ours you u yours he him she her hers it they them theirs myself ourselves
        yourself himself herself itself themselves this that these those who whom whose which what
        when where why how whatever whenever there here
        am is are was were be been being have has had having do does did doing done can cannot could
        will would shall should may might must im ive id dont doesnt didnt cant couldnt wont wouldnt
        isnt arent wasnt werent hasnt havent thats youre theyre gonna wanna gotta
        get gets got getting go goes going gone went come comes came coming make makes made making
        take takes took taken taking give gives gave given keep keeps kept say says said tell told
        seem seems seemed let lets put
        and or but nor so yet if because cause as than then though although while whereas unless
        until till since whether however to into onto by off out up down over under above below
        before behind between among through across along around against toward towards upon within
        near next past per via vs like except despite besides inside outside away back
        not never ever always often usually sometimes again already still just only even also too
        very really quite rather pretty almost enough maybe perhaps actually probably definitely
        now today tonight tomorrow yesterday soon later ago once twice else instead anyway
        all any some each both either neither other others such same own much many more most less
        least few several none anyone anybody anything someone somebody something everyone
        everybody everything nobody nothing anywhere somewhere everywhere
        one two three four five six seven eight nine ten first second third last half
        """
    )
)

FILLER = _words(
    """
    thing stuff way kind sort type lot bit couple bunch ton number amount part piece rest side end
    top bottom middle front beginning start whole fact point reason idea case matter sense chance
    example question answer problem issue difference result level use need look try must plus
    time moment seconds minute min hour hr day week weekend month year morning afternoon evening
    night future monday tuesday wednesday thursday friday saturday sunday january february march
    april june july august september october november december spring summer autumn winter
    people person guy man men woman women folks friend family wife husband boyfriend girlfriend
    life world mind opinion experience
    rt lol lmao omg wtf haha oh ok okay yes yeah hey hi please pls thanks thank sorry url amp etc
    better worse new old big little long right wrong sure well
    lack feeling love hate shame joke waste mess nightmare disappointment favorite favourite
    annoyed disappointed frustrated irritated pissed shocked stressed tired worried
    shit crap fuck hell damn
    """
)
