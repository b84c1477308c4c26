"""Full members of organisations whose membership is limited and clear."""

from .builder import Builder
from .sources import split_list

# The Factbook's abbreviation, then names, then changes to its lists: + joined, - left or never a full member.
ORGANISATIONS = {
    "AMU": ("Arab Maghreb Union", ""),
    "APEC": ("Asia-Pacific Economic Cooperation|APEC", "+TW"),
    "Arctic Council": ("Arctic Council", "-FO -GL"),
    "ASEAN": ("Association of Southeast Asian Nations|ASEAN", ""),
    "AU": ("African Union", "+BF +GA +GN +ML +NE +SD"),
    "Benelux": ("Benelux Union|Benelux", ""),
    "BSEC": ("Organization of the Black Sea Economic Cooperation|BSEC", "+MK"),
    "C": ("Commonwealth of Nations", "+GA +GD +GM +MU +RW +TG"),
    "CAN": ("Andean Community", ""),
    "Caricom": ("Caribbean Community|CARICOM", ""),
    "CE": ("Council of Europe", "-RU"),
    "CEMAC": ("Economic and Monetary Community of Central Africa|CEMAC", "-AO -BI -CD -ST"),
    "COMESA": ("Common Market for Eastern and Southern Africa|COMESA", "+SO +TN"),
    "CPLP": ("Community of Portuguese Language Countries|CPLP", ""),
    "EAC": ("East African Community|EAC", ""),
    "EAEU": ("Eurasian Economic Union|EAEU", ""),
    "ECO": ("Economic Cooperation Organization", ""),
    "ECOWAS": ("Economic Community of West African States|ECOWAS", "+GN"),
    "EFTA": ("European Free Trade Association|EFTA", ""),
    "ESA": ("European Space Agency|ESA", "+EE +HU +SI"),
    "EU": ("European Union|EU", "-GB"),
    "G-20": ("Group of Twenty|G20", ""),
    "G-7": ("Group of Seven|G7", ""),
    "GCC": ("Gulf Cooperation Council|GCC", ""),
    "LAS": ("Arab League|League of Arab States", "+PS"),
    "LCBC": ("Lake Chad Basin Commission", ""),
    "NATO": ("North Atlantic Treaty Organization|NATO", ""),
    "OECD": ("Organisation for Economic Co-operation and Development|OECD", "-IN +CL +CO +CR +LV"),
    "OIC": ("Organisation of Islamic Cooperation|OIC", "+PS"),
    "Pacific Alliance": ("Pacific Alliance", ""),
    "PIF": ("Pacific Islands Forum", ""),
    "SAARC": ("South Asian Association for Regional Cooperation|SAARC", ""),
    "SACU": ("Southern African Customs Union|SACU", ""),
    "SADC": ("Southern African Development Community|SADC", "+KM"),
    "SCO": ("Shanghai Cooperation Organisation|SCO", "+BY +IN +IR"),
    "SICA": ("Central American Integration System|SICA", "+DO"),
    "WAEMU": ("West African Economic and Monetary Union|UEMOA|WAEMU", ""),
}


def add(builder: Builder) -> None:
    # An item with a note, such as "EU (candidate country)", is no full membership.
    listed = {
        code: set(split_list(country["Government/International organization participation"]))
        for code, country in builder.countries.items()
    }
    for abbreviation, (names, changes) in ORGANISATIONS.items():
        label, *aliases = names.split("|")
        organisation = builder.named("organisation", label, aliases)
        for code, country in builder.countries.items():
            if f"+{code}" in changes or (abbreviation in listed[code] and f"-{code}" not in changes):
                builder.draft.link(country.id, "member_of", organisation)
    # Every country is in many more organisations, so its memberships cannot single one out.
    for country in builder.countries.values():
        builder.draft.doubt(country.id, "member_of")
