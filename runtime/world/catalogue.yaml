# How a reader takes common relations. docs/relations.md explains the fields.
#
# An entry is keyed by its name, which is Wikidata's label where it has an `id`.
#   names    other names that take the whole entry; they win over another entry's key
#   like     names that keep their own words and take only the traits
#   inverse  the entry that states the same facts the other way round, and words them less well
# In a phrase, [x|y] is x where subjects have one object and y where they often have several.

link:
  # Types
  instance of:
    id: P31
    phrase: is an instance of {}
    is_type: true
    names: [type, is a, isa, a, kind, entity type, rdf type]
  subclass of:
    id: P279
    phrase: is a kind of {}
    transitive: true
    names: [sub class of, subtype of, kind of, type of, superclass]
  broader: {phrase: "is a narrower term than {}", reverse_phrase: "is a broader term than {}", inverse: narrower}
  narrower: {phrase: "is a broader term than {}", reverse_phrase: "is a narrower term than {}"}
  parent taxon: {id: P171, phrase: "is classified under {}", transitive: true}
  taxon rank: {id: P105, phrase: "has the taxonomic rank of {}"}

  # Places
  country:
    id: P17
    phrase: is in {}
    reverse_phrase: is [the|a] country of {}
    object_noun: country
  home country:
    phrase: has {} as [|a] home country
    reverse_phrase: is [the|a] home country of {}
    object_noun: country
    names: [country]
  located in the administrative territorial entity:
    id: P131
    phrase: lies within the territory of {}
    reverse_phrase: has {} within its territory
    transitive: true
    object_noun: place
  contains the administrative territorial entity:
    id: P150
    phrase: has {} as a direct subdivision
    reverse_phrase: is a direct subdivision of {}
    subject_noun: place
    object_noun: place
    names: [contains administrative territorial entity]
  located in:
    phrase: is located in {}
    transitive: true
    like: [in, lies in, situated in, within, inside, located within, lies within]
  contained in:
    phrase: is contained in {}
    reverse_phrase: contains {}
    transitive: true
    inverse: contains
    names: [contained in place]
  contains: {phrase: "contains {}", reverse_phrase: "is contained in {}", transitive: true, names: [contains place]}
  location: {id: P276, phrase: "has {} as [|a] location", reverse_phrase: "is [the|a] location of {}"}
  continent: {id: P30, phrase: "is on the continent of {}", object_noun: continent}
  shares border with:
    id: P47
    phrase: borders {}
    symmetric: true
    subject_noun: place
    object_noun: place
    names: [borders, borders on, borders with, bordered by, bordering, border country, bordering country,
      neighbouring country, shares land border with]
  neighbour: {phrase: "is a neighbour of {}", symmetric: true, names: [neighbour of, neighbouring]}
  adjacent to:
    phrase: is adjacent to {}
    symmetric: true
    names: [adjacent]
    like: [next to, beside, adjoins, touches, near, close to, opposite, opposite to, across from]
  twinned administrative body:
    id: P190
    phrase: is twinned with {}
    symmetric: true
    subject_noun: place
    object_noun: place
    names: [twinned with, twinned, twin town, twin town of, twin city, twin city of, sister city, sister city of]
  diplomatic relation:
    id: P530
    phrase: has diplomatic relations with {}
    symmetric: true
    names: [diplomatic relation with]
  capital:
    id: P36
    phrase: has {} as [its|a] capital
    reverse_phrase: is [the|a] capital of {}
    subject_noun: place
    object_noun: place
    inverse: capital of
    names: [capital city]
  capital of:
    id: P1376
    phrase: is a capital of {}
    reverse_phrase: has {} as a capital
    subject_noun: place
    object_noun: place
    names: [capital city of]
  headquarters location:
    id: P159
    phrase: has headquarters in {}
    reverse_phrase: is home to the headquarters of {}
    subject_noun: organisation
    object_noun: place
    names: [headquarters, hq, headquarters in, headquartered in, hq location, hq in, hq city, head office]
  location of formation:
    id: P740
    phrase: was formed in {}
    reverse_phrase: is where {} was formed
    object_noun: place
    names: [founding location, formation location, foundation place]
  country of origin:
    id: P495
    phrase: originated in {}
    reverse_phrase: is [the|a] country of origin of {}
    object_noun: country
    names: [origin country]
  applies to jurisdiction: {id: P1001, phrase: "is a body, office or law of {}"}
  located in or next to body of water: {id: P206, phrase: "lies in or beside the waters of {}", subject_noun: place}
  located in/on physical feature: {id: P706, phrase: "lies on the terrain of {}", names: [located on terrain feature]}
  located in time zone: {id: P421, phrase: "keeps the time of {}", object_noun: time zone, names: [time zone, timezone]}
  mouth of the watercourse:
    id: P403
    phrase: flows into {}
    reverse_phrase: receives the waters of {}
    names: [river mouth]
  tributary: {id: P974, phrase: "has {} as a tributary", reverse_phrase: "is a tributary of {}"}
  basin country: {id: P205, phrase: "has a drainage basin that reaches into {}", object_noun: country}
  mountain range: {id: P4552, phrase: "belongs to the mountain range of {}", object_noun: mountain range}
  highest point: {id: P610, phrase: "has {} as its highest point", reverse_phrase: "is the highest point of {}"}
  official language:
    id: P37
    phrase: has {} as an official language
    reverse_phrase: is an official language of {}
    object_noun: language
  currency:
    id: P38
    phrase: has {} as [|a] currency
    reverse_phrase: is [the|a] currency of {}
    object_noun: currency
  head of state:
    id: P35
    phrase: has had {} as head of state
    reverse_phrase: has been head of state of {}
    object_noun: person
  head of government:
    id: P6
    phrase: has had {} as head of government
    reverse_phrase: has headed the government of {}
    object_noun: person
  legislative body: {id: P194, phrase: "has {} as a legislative body", reverse_phrase: "is a legislative body of {}"}
  basic form of government: {id: P122, phrase: "has {} as a form of government"}
  anthem: {id: P85, phrase: "has {} as an anthem", reverse_phrase: "is an anthem of {}"}
  ethnic group: {id: P172, phrase: "has {} as an ethnic group", object_noun: ethnic group, like: [ethnicity]}
  heritage designation: {id: P1435, phrase: "has the heritage status of {}"}
  place served by transport hub: {id: P931, phrase: "is a transport hub for {}", object_noun: place}
  connecting line: {id: P81, phrase: "is a stop on {}", reverse_phrase: "has a stop at {}"}
  adjacent station: {id: P197, phrase: "is one stop from {}", symmetric: true}

  # Parts and order
  part of:
    id: P361
    phrase: is part of {}
    reverse_phrase: has {} as a part
    transitive: true
    inverse: has part
  has part:
    id: P527
    phrase: has {} as a part
    reverse_phrase: is part of {}
    transitive: true
    names: [has part(s)]
  part of the series: {id: P179, phrase: "is an instalment of {}", object_noun: series}
  follows:
    id: P155
    phrase: comes directly after {}
    reverse_phrase: comes directly before {}
    inverse: followed by
  followed by: {id: P156, phrase: "comes directly before {}", reverse_phrase: "comes directly after {}"}
  # Outside Wikidata, one account may follow another.
  follower of: {phrase: "is a follower of {}", like: [follows]}
  follower: {phrase: "has {} as a follower", reverse_phrase: "is a follower of {}", like: [followed by]}
  replaces: {id: P1365, phrase: "replaced {}", reverse_phrase: "was replaced by {}", inverse: replaced by}
  replaced by: {id: P1366, phrase: "was replaced by {}", reverse_phrase: "replaced {}"}
  predecessor:
    phrase: was preceded by {}
    reverse_phrase: was succeeded by {}
    inverse: successor
    like: [successor of, successor to, preceded by]
  successor: {phrase: "was succeeded by {}", reverse_phrase: "was preceded by {}", like: [predecessor of, succeeded by]}
  time period: {id: P2348, phrase: "dates from the period of {}"}
  named after:
    id: P138
    phrase: is named after {}
    reverse_phrase: inspired the name of {}
    names: [named for, eponym]
  influenced by: {id: P737, phrase: "was influenced by {}", reverse_phrase: "influenced {}"}
  uses: {id: P2283, phrase: "uses {}", reverse_phrase: "is used by {}"}
  made from material: {id: P186, phrase: "is made with {}", names: [material used], like: [made of, made from]}

  # Organisations
  member of: {id: P463, phrase: "is a member of {}", reverse_phrase: "has {} as a member"}
  owned by: {id: P127, phrase: "is owned by {}", reverse_phrase: "owns {}", inverse: owner of, names: [owner]}
  owner of: {id: P1830, phrase: "owns {}", reverse_phrase: "is owned by {}", names: [owns]}
  parent organization:
    id: P749
    phrase: has {} as [its|a] parent organisation
    reverse_phrase: is [the|a] parent organisation of {}
    subject_noun: organisation
    object_noun: organisation
    inverse: has subsidiary
    names: [parent organization or unit]
    like: [parent company, subsidiary of]
  has subsidiary:
    id: P355
    phrase: has {} as a subsidiary
    reverse_phrase: is a subsidiary of {}
    subject_noun: organisation
    object_noun: organisation
    names: [sub organization, child organization or unit, child organization/unit]
    like: [parent company of]
  founded by:
    id: P112
    phrase: was founded by {}
    reverse_phrase: is a founder of {}
    inverse: founder of
    names: [founder]
  founder of: {phrase: "is a founder of {}", reverse_phrase: "was founded by {}", like: [founded]}
  chief executive officer:
    id: P169
    phrase: has had {} as chief executive
    reverse_phrase: has been chief executive of {}
    object_noun: person
    like: [ceo]
  chairperson: {id: P488, phrase: "has been chaired by {}", reverse_phrase: "has chaired {}", object_noun: person}
  operator: {id: P137, phrase: "is operated by {}", reverse_phrase: "operates {}"}
  industry: {id: P452, phrase: "has {} as a line of business", object_noun: industry}
  product or material produced:
    id: P1056
    phrase: produces {}
    reverse_phrase: is produced by {}
    names: [product or material produced or service provided]
  manufacturer: {id: P176, phrase: "is manufactured by {}", reverse_phrase: "manufactures {}"}
  developer: {id: P178, phrase: "was developed by {}", reverse_phrase: "is a developer of {}"}
  legal form: {id: P1454, phrase: "has the legal form of {}", subject_noun: organisation}
  stock exchange: {id: P414, phrase: "is listed on {}", object_noun: stock exchange}
  airline hub:
    id: P113
    phrase: has a hub at {}
    reverse_phrase: is a hub for {}
    subject_noun: airline
    object_noun: airport
  sport: {id: P641, phrase: "has {} as [|a] sport", object_noun: sport}
  league: {id: P118, phrase: "has competed in {}", names: [league or competition]}
  home venue:
    id: P115
    phrase: has played home games at {}
    reverse_phrase: has been a home venue of {}
    object_noun: place
  religion:
    id: P140
    phrase: has {} as [|a] religious affiliation
    object_noun: religion
    names: [religion or worldview]
  award received:
    id: P166
    phrase: received {}
    reverse_phrase: was awarded to {}
    object_noun: award
    like: [award]
  nominated for: {id: P1411, phrase: "was nominated for {}"}
  participant: {id: P710, phrase: "had {} as a participant", reverse_phrase: "took part in {}", inverse: participant in}
  participant in:
    id: P1344
    phrase: took part in {}
    reverse_phrase: had {} as a participant
    names: [participant of]
  winner: {id: P1346, phrase: "was won by {}", reverse_phrase: "won {}"}
  conflict:
    id: P607
    phrase: was involved in the fighting of {}
    object_noun: conflict
    names: [participated in conflict]
  partnership with:
    id: P2652
    phrase: is in partnership with {}
    symmetric: true
    like: [partner, partner of, partners with, partnered with, ally, ally of, allied with, allied to, friend, friend of,
      colleague, colleague of, classmate, classmate of, teammate, teammate of, rival, rival of, enemy of,
      competitor, competitor of, competes with, collaborates with, collaborated with, collaborator, collaborator of,
      cooperates with, works with, worked with, trades with, interacts with, merged with, at war with, met, related to,
      similar to, connected to, connected with, compatible with, incompatible with, overlaps, overlaps with, intersects,
      lives with, played against, fought against, cousin, cousin of, twin, twin of, engaged to, divorced from,
      pairs with, paired with]
  friends with: {phrase: "is friends with {}", symmetric: true}

  # People. Gods, characters and animals have families and birthplaces too, so few of these say "person".
  place of birth:
    id: P19
    phrase: was born in {}
    reverse_phrase: is the birthplace of {}
    subject_noun: person
    object_noun: place
    names: [born in, birthplace, birth place, birthplace in]
  place of death:
    id: P20
    phrase: died in {}
    reverse_phrase: is the place of death of {}
    subject_noun: person
    object_noun: place
    names: [died in, death place]
  place of burial:
    id: P119
    phrase: was buried in {}
    reverse_phrase: is a burial place of {}
    object_noun: place
    names: [buried in, burial place]
  cause of death: {id: P509, phrase: "died of {}", reverse_phrase: "caused the death of {}", names: [death cause]}
  country of citizenship:
    id: P27
    phrase: has been a citizen of {}
    reverse_phrase: has had {} as a citizen
    subject_noun: person
    object_noun: country
    like: [citizen of]
  residence: {id: P551, phrase: "has lived in {}", reverse_phrase: "has been home to {}", object_noun: place}
  work location:
    id: P937
    phrase: has worked in {}
    reverse_phrase: has been a place of work for {}
    subject_noun: person
    object_noun: place
  educated at:
    id: P69
    phrase: was educated at {}
    reverse_phrase: counts {} among its former students
    subject_noun: person
    object_noun: institution
    names: [alma mater, alumni of]
    like: [studied at, graduated from]
  employer:
    id: P108
    phrase: has worked for {}
    reverse_phrase: has employed {}
    subject_noun: person
    inverse: employs
  works for:
    phrase: works for {}
    reverse_phrase: employs {}
    subject_noun: person
    object_noun: employer
    inverse: employs
    like: [employed by, employee of]
  employs:
    phrase: employs {}
    reverse_phrase: works for {}
    subject_noun: employer
    object_noun: person
    like: [employee, employer of]
  occupation: {id: P106, phrase: "has had the occupation of {}", object_noun: occupation, like: [profession, job]}
  field of work: {id: P101, phrase: "has {} as a field of work", reverse_phrase: "is a field of work of {}"}
  position held: {id: P39, phrase: "has held the position of {}", subject_noun: person, object_noun: position}
  member of political party:
    id: P102
    phrase: has had party membership in {}
    reverse_phrase: has had {} as a party member
    object_noun: political party
  member of sports team:
    id: P54
    phrase: has competed for {}
    reverse_phrase: has had {} as a team member
    subject_noun: person
    object_noun: team
  position played on team / speciality: {id: P413, phrase: "has played in the position of {}", subject_noun: person}
  military branch: {id: P241, phrase: "has served in {}"}
  instrument: {id: P1303, phrase: "has {} as an instrument"}
  languages spoken, written or signed: {id: P1412, phrase: "has spoken, written or signed {}", object_noun: language}
  native language: {id: P103, phrase: "has {} as a native language", object_noun: language}
  medical condition: {id: P1050, phrase: "has suffered from {}", object_noun: medical condition}
  symptoms: {id: P780, phrase: "has {} as a symptom", reverse_phrase: "is a symptom of {}", names: [symptoms and signs]}
  practiced by: {id: P3095, phrase: "has {} as a kind of practitioner"}
  practised by: {phrase: "is practised by {}", reverse_phrase: "practises {}", names: [practiced by]}
  spouse: {id: P26, phrase: "has been married to {}", symmetric: true, like: [spouse of]}
  married to: {phrase: "is married to {}", symmetric: true, names: [married with], like: [married]}
  sibling: {id: P3373, phrase: "is a sibling of {}", symmetric: true, names: [sibling of]}
  relative: {id: P1038, phrase: "is a relative of {}", symmetric: true, names: [relative of]}
  child:
    id: P40
    phrase: is a parent of {}
    reverse_phrase: is a child of {}
    inverse: parent
    names: [children, parent of]
  parent: {phrase: "has {} as a parent", reverse_phrase: "is a parent of {}", like: [child of]}
  father: {id: P22, phrase: "has {} as father", reverse_phrase: "is the father of {}"}
  mother: {id: P25, phrase: "has {} as mother", reverse_phrase: "is the mother of {}"}
  ancestor of:
    phrase: is an ancestor of {}
    reverse_phrase: is descended from {}
    transitive: true
    inverse: descendant of
    like: [descendant]
  descendant of:
    phrase: is descended from {}
    reverse_phrase: is an ancestor of {}
    transitive: true
    like: [ancestor, descended from, descends from]
  student of: {id: P1066, phrase: "was a student of {}", reverse_phrase: "had {} as a student", inverse: student}
  student: {id: P802, phrase: "had {} as a student", reverse_phrase: "was a student of {}"}
  doctoral advisor:
    id: P184
    phrase: had {} as a doctoral adviser
    reverse_phrase: was a doctoral adviser of {}
    subject_noun: person
    object_noun: person
    inverse: doctoral student
  doctoral student:
    id: P185
    phrase: was a doctoral adviser of {}
    reverse_phrase: had {} as a doctoral adviser
    subject_noun: person
    object_noun: person

  # Works
  author:
    id: P50
    phrase: has {} as [|an] author
    reverse_phrase: is [the|an] author of {}
    subject_noun: work
    inverse: author of
    like: [written by]
  author of: {phrase: "is an author of {}", reverse_phrase: "has {} as an author", object_noun: work, like: [wrote]}
  creator: {id: P170, phrase: "was created by {}", reverse_phrase: "is [the|a] creator of {}"}
  director:
    id: P57
    phrase: was directed by {}
    reverse_phrase: directed {}
    subject_noun: work
    object_noun: person
  # Outside Wikidata, companies and museums have directors too.
  directed by: {phrase: "was directed by {}", reverse_phrase: "directed {}", inverse: directed, like: [director]}
  directed: {phrase: "directed {}", reverse_phrase: "was directed by {}", like: [director of]}
  screenwriter:
    id: P58
    phrase: has {} as a screenwriter
    reverse_phrase: is a screenwriter of {}
    subject_noun: work
    object_noun: person
  producer: {id: P162, phrase: "has {} as a producer", reverse_phrase: "is a producer of {}"}
  production company:
    id: P272
    phrase: has {} as a production company
    reverse_phrase: is a production company of {}
    subject_noun: work
    object_noun: organisation
  cast member:
    id: P161
    phrase: has {} in its cast
    reverse_phrase: is in the cast of {}
    subject_noun: work
    object_noun: person
    names: [cast, starring]
  composer: {id: P86, phrase: "has music by {}", reverse_phrase: "composed music for {}", subject_noun: work}
  performer: {id: P175, phrase: "was performed by {}", reverse_phrase: "is a performer of {}"}
  publisher: {id: P123, phrase: "was published by {}", reverse_phrase: "is [the|a] publisher of {}"}
  architect: {id: P84, phrase: "has {} as [|an] architect", reverse_phrase: "is [the|an] architect of {}"}
  discoverer or inventor:
    id: P61
    phrase: was discovered or invented by {}
    reverse_phrase: discovered or invented {}
  notable work:
    id: P800
    phrase: has {} as a notable work
    reverse_phrase: is a notable work of {}
    object_noun: work
  record label:
    id: P264
    phrase: has had {} as a record label
    reverse_phrase: has been a record label for {}
    object_noun: record label
  original broadcaster:
    id: P449
    phrase: was first broadcast by {}
    reverse_phrase: was an original broadcaster of {}
    subject_noun: programme
    object_noun: broadcaster
    names: [original network]
  genre: {id: P136, phrase: "has {} as [|a] genre", reverse_phrase: "is [the|a] genre of {}", object_noun: genre}
  movement: {id: P135, phrase: "belongs to the movement of {}", object_noun: movement}
  narrative location:
    id: P840
    phrase: is set in {}
    reverse_phrase: is a setting of {}
    subject_noun: work
    object_noun: place
  filming location:
    id: P915
    phrase: was filmed in {}
    reverse_phrase: was a filming location for {}
    subject_noun: work
    object_noun: place
  language of work or name: {id: P407, phrase: "has {} as a language", object_noun: language}
  original language of film or TV show:
    id: P364
    phrase: has {} as an original language
    reverse_phrase: is an original language of {}
    subject_noun: work
    object_noun: language
  main subject: {id: P921, phrase: "has {} as a main subject", reverse_phrase: "is a main subject of {}"}
  based on: {id: P144, phrase: "is based on {}", reverse_phrase: "is a basis for {}"}
  depicts: {id: P180, phrase: "depicts {}", reverse_phrase: "is depicted in {}"}
  characters: {id: P674, phrase: "has {} as a character", reverse_phrase: "is a character in {}", subject_noun: work}
  present in work: {id: P1441, phrase: "appears in {}", reverse_phrase: "features {}", object_noun: work}
  collection: {id: P195, phrase: "is in the collection of {}", reverse_phrase: "has {} in its collection"}
  platform: {id: P400, phrase: "has {} as a platform", reverse_phrase: "is a platform for {}"}
  programmed in: {id: P277, phrase: "is programmed in {}"}

  # Wikidata's labels that say less, or something else, in a spreadsheet
  everyday word:
    like: [collection, conflict, league, movement, student, student of, participant, participant in, replaces]

  # Bad clues
  sex or gender: {id: P21, clue: false, like: [sex, gender]}
  given name: {id: P735, clue: false, like: [first name]}
  family name: {id: P734, clue: false, like: [surname, last name]}
  different from: {id: P1889, clue: false}
  said to be the same as: {id: P460, clue: false, like: [same as, equivalent class, exact match, close match]}
  described by source: {id: P1343, clue: false}
  topic's main category: {id: P910, clue: false}
  category's main topic: {id: P301, clue: false}
  topic's main template: {id: P1424, clue: false}
  topic's main Wikimedia portal: {id: P1151, clue: false}
  category combines topics: {id: P971, clue: false}
  category for people born here: {id: P1464, clue: false}
  category for people who died here: {id: P1465, clue: false}
  category of associated people: {id: P1792, clue: false}
  on focus list of Wikimedia project: {id: P5008, clue: false}
  maintained by WikiProject: {id: P6104, clue: false}
  copyright status: {id: P6216, clue: false}
  see also:
    clue: false
    like: [wiki page wiki link, wiki page external link, wiki page redirects, wiki page disambiguates,
      wiki page uses template, primary topic, primary topic of, defined by, homepage, url, depiction, thumbnail, image,
      description, notes, comment, email]

number:
  population:
    id: P1082
    phrase: has a population of {}
    names: [pop, population total, total population, inhabitants]
  area: {id: P2046, phrase: "has an area of {}", names: [area total]}
  elevation above sea level: {id: P2044, phrase: "has an elevation of {}", names: [elevation]}
  height: {id: P2048, phrase: "has a height of {}", names: [tall]}
  length: {id: P2043, phrase: "has a length of {}", names: [long]}
  width: {id: P2049, phrase: "has a width of {}", names: [wide]}
  mass: {id: P2067, phrase: "has a mass of {}"}
  duration: {id: P2047, phrase: "has a duration of {}"}
  running time: {phrase: "has a running time of {}", names: [runtime, run time]}
  employees: {id: P1128, phrase: "has {} employees", names: [number of employees]}
  staff: {phrase: "has a staff of {}", names: [number of staff, headcount]}
  students count: {id: P2196, phrase: "has {} students"}
  member count: {id: P2124, phrase: "has {} members"}
  maximum capacity: {id: P1083, phrase: "has a maximum capacity of {}"}
  floors above ground: {id: P1101, phrase: "has {} floors above ground"}
  number of episodes: {id: P1113, phrase: "has {} episodes"}
  number of pages: {id: P1104, phrase: "has {} pages"}
  total revenue: {id: P2139, phrase: "has a total revenue of {}"}
  box office: {id: P2142, phrase: "took {} at the box office"}
  life expectancy: {id: P2250, phrase: "has a life expectancy of {}"}
  atomic number: {id: P1086, phrase: "has an atomic number of {}"}
  id:
    clue: false
    like: [row, row number, wiki page id, wiki page revision id, wiki page length, phone, phone number, zip, zip code,
      postcode, postal code, isbn]

date:
  inception: {id: P571, phrase: "came into being {}"}
  founded:
    phrase: was founded {}
    names: [founding date, founding year, foundation date, foundation year, date of foundation]
  dissolved, abolished or demolished date:
    id: P576
    phrase: ceased to exist {}
    names: ["dissolved, abolished or demolished", dissolution date]
  date of birth:
    id: P569
    phrase: was born {}
    names: [birth, birth date, birthdate, birth year, year of birth, birthday, dob]
  date of death: {id: P570, phrase: "died {}", names: [death, death date, death year, year of death]}
  publication date: {id: P577, phrase: "was published or released {}"}
  published: {phrase: "was published {}", names: [publication date, publication year, year of publication]}
  released: {phrase: "was released {}", names: [release, release date, release year, year of release, date of release]}
  start time: {id: P580, phrase: "began {}", like: [start, start date, start year]}
  end time: {id: P582, phrase: "ended {}", like: [end, end date, end year]}
  point in time: {id: P585, phrase: "is dated {}", names: [date, year, when]}
  date of official opening: {id: P1619, phrase: "was officially opened {}"}
  time of discovery or invention: {id: P575, phrase: "was discovered or invented {}"}
  date of first performance: {id: P1191, phrase: "was first performed {}"}
  first flight: {id: P606, phrase: "first flew {}"}
  service entry: {id: P729, phrase: "entered service {}"}
  date modified: {clue: false, like: [modified, last modified, updated at, last updated, retrieved]}
