"""Model-written words and sentence frames for the made-up training rows.

In a frame, {t} is the topic, {be} is/was/are/were, {adj} an adjective of the frame's polarity
and {opp} one of the other. The behaviour suite in `pipelines/behaviour` was written apart.
"""


def items(text: str) -> list[str]:
    return [item.strip() for line in text.splitlines() for item in line.split("|") if item.strip()]


NOUNS = items("""
    app|website|service|staff|food|coffee|room|hotel|flight|seat|crew|driver|price|prices|battery
    screen|camera|keyboard|speaker|sound|design|software|update|support|customer service|shipping
    delivery|packaging|product|menu|pizza|dessert|wine|music|soundtrack|plot|acting|ending|cast
    script|book|album|show|game|graphics|story|team|coach|defence|venue|view|pool|breakfast|wifi
    location|parking|train|bus|airport|checkout|search|dashboard|interface|signal|network|engine
    interior|teacher|course|lecture|doctor|manager|store|selection|quality|fit|colour|layout|map
    new version|free tier|battery life|front desk|return policy|sign up|second half|opening act
    weather|beach|museum|tour|guide|car|laptop|phone|charger|headset|editor|feed|bank|gym|salad
""")
ADJECTIVES = {
    "positive": items("""
        good|great|excellent|amazing|awesome|fantastic|wonderful|brilliant|superb|lovely|perfect
        nice|beautiful|gorgeous|stunning|delicious|tasty|friendly|helpful|fast|quick|smooth|reliable
        comfortable|clean|fun|enjoyable|impressive|outstanding|incredible|solid|pleasant|charming
        polite|fresh|easy to use|worth it|satisfying|useful|exciting|fabulous|terrific|flawless
        top notch|first class|spot on|delightful|responsive|intuitive|elegant|cool|happy
    """),
    "negative": items("""
        bad|awful|terrible|horrible|dreadful|poor|useless|rubbish|trash|garbage|disgusting|gross
        rude|slow|broken|buggy|laggy|boring|dull|ugly|dirty|filthy|noisy|bland|stale|overpriced
        disappointing|annoying|frustrating|confusing|unreliable|uncomfortable|pathetic|lousy|weak
        mediocre|appalling|atrocious|unusable|clunky|flimsy|painful|unhelpful|cramped|stupid|sad
    """),
}
INTENSIFIERS = items("really|very|so|pretty|absolutely|just|honestly|totally|quite|super|always")
OPINIONS = {
    "positive": items("""
        {t} {be} {adj}|{t} {be} {adj}|{t} {be} {adj}|{t} looks {adj}|{t} has been {adj}
        {t} feels {adj}|I found {t} {adj}|I think {t} {be} {adj}|{t} turned out {adj}|{t}: {adj}
        I love {t}|love {t}|loving {t}|we loved {t}|I really like {t}|I adore {t}|we enjoyed {t}
        {t} rocks|{t} works perfectly|{t} works well|{t} made my day|{t} nailed it
        {t} did a {adj} job|so happy with {t}|impressed by {t}|big fan of {t}|thank you {t}
        {t} {be} the best|{t} {be} a joy|I recommend {t}|{t} blew me away|well done {t}
        {t} keeps getting better|pleased with {t}
    """),
    "negative": items("""
        {t} {be} {adj}|{t} {be} {adj}|{t} {be} {adj}|{t} looks {adj}|{t} has been {adj}
        {t} feels {adj}|I found {t} {adj}|I think {t} {be} {adj}|{t} turned out {adj}|{t}: {adj}
        I hate {t}|hate {t}|we hated {t}|I dislike {t}|I can't stand {t}|{t} sucks|{t} stinks
        {t} keeps crashing|{t} ruined my day|{t} let me down|{t} did a {adj} job|fed up with {t}
        disappointed with {t}|sick of {t}|{t} {be} the worst|{t} {be} a joke|{t} {be} a mess
        shame on {t}|{t} {be} a nightmare|{t} {be} a disaster|avoid {t}|{t} drives me mad
        {t} keeps getting worse
    """),
}
NEGATIONS = {
    "positive": items("""
        {t} {be} not {opp} at all|{t} {be}n't {opp} at all|{t} {be} not {opp}|{t} {be}n't {opp}
        {t} {be} never {opp}|{t} never disappoints|{t} didn't disappoint|{t} has never let me down
        no problems with {t}|no complaints about {t}|can't fault {t}|I don't regret choosing {t}
        can't get enough of {t}|couldn't be happier with {t}|nothing {opp} about {t}
        not {opp} at all
    """),
    "negative": items("""
        {t} {be} not {opp}|{t} {be}n't {opp}|{t} {be} not {opp} at all|{t} {be}nt {opp}|not {opp}
        {t} {be} never {opp}|{t} {be} no longer {opp}|{t} doesn't look {opp}|{t} {be} far from {opp}
        {t} {be} hardly {opp}|I don't think {t} {be} {opp}|nothing {opp} about {t}|I'm not {opp}
        I don't like {t}|I do not love {t}|didn't enjoy {t}|we did not like {t}|never liked {t}
        not happy with {t}|not impressed by {t}|not a fan of {t}|wouldn't recommend {t}
        {t} {be} no good|can't recommend {t}|I am not satisfied with {t}|{t} has not been {opp}
        that was not a {opp} day
    """),
}
BEING = items("is|was|are|were|has been|seems|looks|feels|will be")
NOT_BEING = items("""
    is not|was not|are not|were not|isn't|wasn't|aren't|weren't|isnt|wasnt|ain't|is never|was never
    is no longer|hasn't been|has never been|doesn't seem|doesn't look|didn't feel|won't be
    is not at all|is really not|is not even|is just not|is hardly
""")
DOING = items("really|do|did|always|still|will|would|definitely")
NOT_DOING = items("""
    don't|do not|didn't|did not|dont|didnt|never|no longer|won't|will not|wouldn't|would not|can't
    cannot|don't really|really don't|will never|would never|don't even
""")
VERBS = {
    "positive": items("""
        like {t}|love {t}|enjoy {t}|recommend {t}|trust {t}|appreciate {t}|support {t}|admire {t}
        approve of {t}|feel good about {t}|have fun with {t}|have a good time|feel welcome|feel safe
        look forward to {t}|find {t} useful|think {t} is good|feel happy|feel great|sleep well
    """),
    "negative": items("""
        hate {t}|dislike {t}|regret {t}|have problems with {t}|have trouble with {t}|feel bad
        complain about {t}|worry about {t}|have issues with {t}|feel disappointed|feel sad|get bored
    """),
}
ENDINGS = ["", "", "", ".", ".", "!", " today", " this time", " to be honest", " so far"]
COMPLAINTS = items("""
    {t} doesn't {work}|{t} does not {work}|{t} won't {work}|{t} still doesn't {work}
    {t} fails to {work}|I can't get {t} to {work}|{t} didn't {work} today|{t} is not working
    {t} has stopped working|{t} never arrived|{t} still hasn't arrived|I haven't received {t} yet
    {t} is missing|{t} is down|I was charged twice for {t}|I'm still waiting for {t}
    I am unable to access {t}|I can't open {t}|{t} shows an error|{t} freezes every time
    {t} arrived damaged|{t} is late again|{t} times out|nobody has replied about {t}
    I was sent the wrong {t}|{t} keeps logging me out|{t} was cancelled
""")
FAULTY_THINGS = items("""
    order|parcel|refund|account|invoice|link|page|form|button|download|video|code|card|printer
    payment|booking|upload|password reset|email|subscription|ticket|file|report|export|replacement
""")
WORKS = items("work|load|open|start|connect|sync|save|respond|update|go through|turn on|show up")
COURTESIES = items("""
    Hi, {}|Hello, {}.|{}, could you take a look?|{}. Please advise.|Sorry to bother you, but {}
    {}. Thanks.|Good morning, {}. Can you help?|Just to let you know, {}|It seems {}|{}|{}.|{}.
""")
FACTS = items("""
    {t} opens at {n}|{t} {be} on the second floor|{t} comes in {n} sizes|{t} is due on {day}
    I used {t} on {day}|we talked about {t}|{t} moves to {day}|{t} costs {n} dollars|I ordered {t}
    {t} was announced on {day}|has anyone tried {t}|I'll check {t} tomorrow|{t} starts at {n} pm
    there is a meeting about {t} on {day}|{t} is listed on page {n}|I haven't tried {t} yet
    {t} is based in the city centre|{t} publishes its figures on {day}|{t} is not open on {day}
""")
DAYS = items("Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday|the 3rd|March 12")

CONTRASTS = items("""
    {} but {}|{}, but {}|{}, but {}|{}. But {}|{}, however {}|{}; however, {}|{}, though {}
    {} while {}|{}, whereas {}|{}, yet {}|although {}, {}|while {}, {}|even though {}, {}
    {}... but {}
""")
JOINS = items("{}. {}|{}. {}.|{}, {}|{} and {}|{}, and {}|{}; {}|{}! {}|{} - {}|{}... {}")
COMPARISONS = items("""
    {good} is {better} than {bad}|{bad} is {worse} than {good}|{good} beats {bad} any day
    unlike {bad}, {good} is {adj}|so glad I switched from {bad} to {good}|I prefer {good} to {bad}
""")
BETTER = items("better|way better|much nicer|far more reliable|so much faster")
WORSE = items("worse|way worse|much slower|far more annoying")

EMOJI = {
    "positive": [
        *"😀😃😄😁😆😊☺🙂😍🥰😘😗😙😚😋😎🤩🥳🤗😇😉😌😂🤣😻😺😸😜😝😛❤♥🧡💛💚💙💜🤍💕💖💗💓💞💘💝❣",
        *"👍👏🙌👌💪🤝✌🤟🫶🙏🎉🎊🥂🏆🥇⭐🌟✨💯🔥🌈🌞🌹💐🎁✅",
        *(":)", ":-)", ":D", "=)", ";)", "(:", "<3", "^_^", ":))", ":]", "xD"),
    ],
    "negative": [
        *"😞😔😟😕🙁☹😣😖😫😩😢😭😤😠😡🤬😒🙄😑😓😥😰😨😱🤢🤮😷🤒🤕😧😦😿😾👿💔👎🖕💩🤦🤡😬😪❌🚮",
        *(":(", ":-(", ":'(", "):", ":/", ">:(", "</3", "-_-", ":((", ":[", "T_T"),
    ],
}
