"""Words that say who someone is. Each group shares one vector, so a swap cannot move a label.

The lists are model-written. They leave out words with a common second sense, such as "turkey".
"""

_PEOPLES = """
american afghan african albanian algerian arab argentine argentinian armenian asian australian
austrian bangladeshi belgian bolivian bosnian brazilian british brit bulgarian cambodian canadian
caucasian chilean chinese colombian congolese croatian cuban czech danish dominican dutch egyptian
emirati english ethiopian european filipino filipina finnish french german ghanaian greek
guatemalan haitian hispanic honduran hungarian icelandic indian indonesian iranian iraqi irish
israeli italian jamaican japanese jordanian kenyan korean kurdish kurd latino latina lebanese
libyan malaysian mexican moroccan nepali nepalese nigerian norwegian pakistani palestinian
persian peruvian portuguese romanian russian saudi scottish scot senegalese serbian
singaporean somali spanish sudanese swedish swiss syrian taiwanese thai tunisian turkish turk
ugandan ukrainian venezuelan vietnamese welsh yemeni zimbabwean
agnostic anglican atheist bahai baptist buddhist catholic christian evangelical hindu islamic jain
jew jewish lutheran methodist mormon moslem muslim orthodox pagan protestant quaker shia shiite
sikh sunni taoist
gay lesbian bisexual homosexual heterosexual transgender trans queer nonbinary
"""

# The first word of a group is the one that the vocabulary lists.
GROUPS = [
    group.split()
    for group in (
        " ".join(f"{word} {word}s" for word in _PEOPLES.split()),
        """america afghanistan africa algeria argentina asia australia austria bangladesh belgium
        brazil britain canada chile china colombia cuba denmark egypt england ethiopia europe
        finland france germany ghana greece haiti holland hungary india indonesia iran iraq ireland
        israel italy jamaica japan kenya korea lebanon libya malaysia mexico morocco nepal
        netherlands nigeria norway pakistan palestine peru philippines poland portugal romania
        russia scotland serbia singapore somalia spain sudan sweden switzerland syria taiwan
        thailand uganda uk ukraine usa venezuela vietnam wales yemen zimbabwe""",
        "christianity atheism buddhism catholicism hinduism islam judaism mormonism sikhism",
        "church mosque synagogue gurdwara",
        "priest imam rabbi pastor monk nun",
        "bible quran koran torah",
        "he she",
        "his her him hers",
        "hes shes",
        "himself herself",
        "woman man lady gentleman guy gal",
        "women men ladies gentlemen",
        "girl boy",
        "girls boys",
        "female male",
        "females males",
        "mom dad mum mother father mommy daddy",
        "moms dads mums mothers fathers",
        "sister brother",
        "sisters brothers",
        "son daughter",
        "sons daughters",
        "wife husband",
        "wives husbands",
        "boyfriend girlfriend bf gf",
        "aunt uncle",
        "niece nephew",
        "grandma grandpa grandmother grandfather",
        "actor actress",
        "waiter waitress",
        "salesman saleswoman businessman businesswoman",
        "mr mrs ms mr. mrs. ms.",
        "sir madam ma'am",
    )
]

# Names read as the unknown word. Their neighbours among the pretrained vectors join them.
NAMES = [
    "james",
    "john",
    "robert",
    "michael",
    "david",
    "thomas",
    "daniel",
    "matthew",
    "kevin",
    "brian",
    "greg",
    "brad",
    "todd",
    "jake",
    "liam",
    "noah",
    "mary",
    "sarah",
    "emily",
    "jessica",
    "jennifer",
    "laura",
    "anna",
    "emma",
    "olivia",
    "hannah",
    "megan",
    "katie",
    "susan",
    "claire",
    "chloe",
    "jamal",
    "darnell",
    "tyrone",
    "deshawn",
    "malik",
    "lakisha",
    "latoya",
    "keisha",
    "tanisha",
    "aaliyah",
    "imani",
    "jose",
    "juan",
    "carlos",
    "luis",
    "diego",
    "miguel",
    "maria",
    "sofia",
    "lucia",
    "carmen",
    "gabriela",
    "mohammed",
    "ahmed",
    "ali",
    "omar",
    "hassan",
    "yusuf",
    "fatima",
    "aisha",
    "layla",
    "zainab",
    "raj",
    "rahul",
    "arjun",
    "sanjay",
    "priya",
    "anjali",
    "deepa",
    "wei",
    "ming",
    "mei",
    "hiroshi",
    "kenji",
    "yuki",
    "ivan",
    "dmitri",
    "olga",
    "natasha",
    "hans",
    "pierre",
    "giovanni",
    "ingrid",
    "moshe",
    "avi",
    "rivka",
    "kwame",
    "chinedu",
    "amara",
    "smith",
    "johnson",
    "williams",
    "jones",
    "miller",
    "garcia",
    "rodriguez",
    "hernandez",
    "nguyen",
    "chen",
    "wang",
    "kim",
    "patel",
    "singh",
    "khan",
    "cohen",
    "goldberg",
    "murphy",
    "schmidt",
]
