"""What pmikit knows of each language, besides the elisions and Turkish I of `core/folding.py`."""

from __future__ import annotations

# The letters of the scripts that put no space between words, as the inside of a bracket.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"  # Thai and Lao
    "\u1000-\u103f\u1780-\u17d3"  # Burmese and Khmer
    "\u3005\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese characters
)
UNSPACED_LANGUAGES = ("ja", "km", "lo", "my", "th", "zh")

# Languages that write an ordinal number with a full stop: am 3. Oktober.
ORDINAL_STOP = "bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr".split()  # noqa: SIM905

# Abbreviations that never end a sentence. Those under "" serve in any language.
TITLES = {
    "": "Mr Mrs Ms Messrs Dr Prof St Rev Gen Col Capt Lt Sgt Hon Mt Mme Mlle Hr Fr Nr vs cf viz "
    "Sen Rep Gov",
    "de": "Abb Abs Bd Frl Hl Hrsg Kap Mio Mrd Str bspw bzw ca ehem engl evtl geb gest ggf inkl lat "
    "sog vgl zzgl",
    "es": "Av Avda Dña Dra Excmo Gral Lic Sr Sra Sres Srta Sta Ud Uds",
    "fr": "MM Me Mgr Mlles Mmes Pr Ste av bd env ex",
    "it": "Avv Dott Ing On Sig Sigg es",
    "nl": "Dhr Mevr Mw bijv dhr dr drs ir mevr mr prof resp",
    "pl": "dr im inż mgr np prof tzw ul św",
    "pt": "Av Dra Eng Exmo Profa Sr Sra Srta",
    "ru": "акад англ букв др-греч им лат нем пос проф св см ср ст тов ул фр",
    "tr": "Av Bkz Cad Doç Sn Sok Yrd bkz örn",
}

# Abbreviations that do not end a sentence before a number, in any letter case.
BEFORE_NUMBERS = (
    "al approx art ca ch chap ed eds eq eqs est fig figs ibid no nos op para pp pt ref refs sec "
    "sect suppl tab vol vols jan feb mar apr jun jul aug sep sept oct nov dec ок рис стр табл"
)

_NAMES = (
    "af:Afrikaans am:Amharic ar:Arabic az:Azerbaijani be:Belarusian bg:Bulgarian bn:Bengali "
    "bs:Bosnian ca:Catalan cs:Czech cy:Welsh da:Danish de:German el:Greek en:English eo:Esperanto "
    "es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish fr:French ga:Irish gl:Galician "
    "gu:Gujarati he:Hebrew hi:Hindi hr:Croatian hu:Hungarian hy:Armenian id:Indonesian "
    "is:Icelandic it:Italian ja:Japanese ka:Georgian kk:Kazakh km:Khmer kn:Kannada ko:Korean "
    "la:Latin lo:Lao lt:Lithuanian lv:Latvian mk:Macedonian ml:Malayalam mr:Marathi ms:Malay "
    "my:Burmese nb:Norwegian ne:Nepali nl:Dutch nn:Nynorsk no:Norwegian pa:Punjabi pl:Polish "
    "pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovene sq:Albanian sr:Serbian sv:Swedish "
    "sw:Swahili ta:Tamil te:Telugu th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu "
    "vi:Vietnamese zh:Chinese "
)
NAMES = dict(entry.split(":") for entry in _NAMES.split())


def name_of(code: str) -> str:
    """Return a language's name in English, or else its code.

    >>> name_of("fr"), name_of("yo")
    ('French', 'yo')
    """
    return NAMES.get(code, code)
