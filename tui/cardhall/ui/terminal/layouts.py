"""Which Latin letter shares a key with a letter of another script."""

_LATIN = "qwertyuiopasdfghjklzxcvbnm"
# What each usual layout has on those keys, in that order. A space is a key with no letter.
_LAYOUTS = (
    "йцукенгшщзфывапролдячсмить",  # Russian
    "           і              ",  # Ukrainian, where it differs
    "љњ              ј   џ     ",  # Serbian and Macedonian, in the letters that Russian lacks
    " ςερτυθιοπασδφγηξκλζχψωβνμ",  # Greek
    "  קראטוןםפשדגכעיחלךזסבהנמצ",  # Hebrew
    "ضصثقفغعهخحشسيبلاتنمئءؤر ىة",  # Arabic
    "            ی      ظطز ذدپ",  # Persian, where it differs
    "ๆไำพะัีรนยฟหกดเ้่าสผปแอิืท",  # Thai
    "ქწერტყუიოპასდფგჰჯკლზხცვბნმ",  # Georgian
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",  # Korean
)
_ON_THE_SAME_KEY = {
    letter: latin
    for layout in _LAYOUTS
    for letter, latin in zip(layout, _LATIN, strict=True)
    if letter != " "
}


def latin_letter(letter: str) -> str:
    """The Russian с gives c. A character that is on none of the layouts is given back."""
    return _ON_THE_SAME_KEY.get(letter.lower(), letter)
