"""Stock phrases of web pages, in the commoner languages. Each pattern is matched against lower-case text."""

import re


def _any(*alternatives: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{'|'.join(alternatives)}){after}")


# A whole paragraph that is only a label.
LABEL = _any(
    "advertisement|advertising|ad|sponsored|anzeige|werbung|publicité|publicidade?|pubblicità|annonse?|advertentie",
    "reklama|реклама|广告|広告|(?:story|article) continues.{0,30}|continue reading.{0,20}|read more|tags|loading",
    r"share(?: this)?(?: \w+)?|related(?: \w+)?",
    before=r"\W*",
    after=r"\W*$",
)

# The start of a paragraph that points at another story.
POINTER = _any(
    r"read (?:more|also|next)|also read|see (?:also|more)|related(?: \w+)?|more|watch|recommended",
    "lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|(?:à )?lire aussi|(?:lee|lea|leer) también",
    r"leia (?:também|mais)|leggi anche|lees ook|les også|läs (?:också|mer)|czytaj \w+|baca juga|читайте также",
    before=r"\W*",
    after=r"\s*[:|»>]",
)

# The publisher asking something of the reader.
APPEAL = _any(
    r"(?:our|the|my|free|daily|weekly|unser\w*|notre|nuestra) (?:\S+ ){0,2}newsletter|^sign up|^subscribe",
    r"follow (?:us|me|@|\w+ on)|^click here|(?:our|unser\w*) whatsapp|whatsapp.(?:channel|kanal)|telegram channel",
    "on google news|all rights reserved|^©|abonnieren sie|abonnez-vous|suscríbete",
)

# The first-person sentence by which a consent notice is known, and the words of the rest of it.
NOTICE = _any(
    r"(?:we|(?:this|our) (?:web)?site)(?: \S+){0,8} uses?(?: \S+){0,3} cookies|we and our (?:\S+ ){0,2}partners",
    r"(?:wir|diese \w+) (?:\S+ ){0,4}(?:verwende|nutz|setz|benutz)\w+(?: \S+){0,6} cookies|wir und unsere (?:\S+ )?partner",
    r"(?:nous utilisons|ce site utilise)(?: \S+){0,3} cookies|nous et nos (?:\S+ )?partenaires",
    r"(?:utilizamos|usamos|utilizziamo|usiamo|questo sito utilizza|este sit\w+ (?:web )?u\w+)(?: \S+){0,3} cookie",
    r"(?:nosotros y nuestros|noi e i nostri|wij en onze|vi o\w+ vå?\w+) (?:\S+ )?(?:socios|partner)",
    r"(?:wij|we|vi) (?:gebruiken|använder|bruker|bruger)(?: \S+){0,3} cookies|używamy plików cookie|мы используем (?:\S+ )?cookie",
    r"by (?:clicking|continuing|selecting)(?: \S+){1,20} cookies",
    before=r"(?:^|[.,!?] )",
)
NOTICE_TOPIC = _any("cookie|consent|privac|tracking|gdpr|datenschutz")
NOTICE_WORDS = _any(
    "cookie|consent|privac|personali[sz]|personal data|partner|partenaire|advertis|tracking|legitimate interest",
    "accept|reject|preferences|settings|your (?:device|choice|data)|einwillig|zustimm|datenschutz|werbung|données|datos",
)

CHALLENGE = _any(
    r"enable javascript and cookies|enable js and disable|checking (?:your browser|if the site connection)",
    r"(?:verify(?:ing)?|confirm|prove|make sure|know)(?: that)? you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)",
    r"are you a (?:robot|human)|^just a moment\W*$|^attention required|^access denied|^403 forbidden|^pardon our interruption",
    r"unusual (?:traffic|activity) from your|complete the (?:security check|captcha)|you have been blocked",
    r"access to this page has been denied|you don['’]t have permission to access|incapsula incident|^request unsuccessful",
    r"not available in your (?:country|region)|unavailable in (?:most european countries|your (?:country|region|location))",
    "dass sie (?:ein mensch|kein roboter) sind|que vous êtes (?:un )?humain|que (?:eres|usted es) (?:un ser )?humano|вы не робот",
)

ERROR = _any(
    r"(?:^|error |fehler |erreur )(?:40[04]|410|50[0234])(?:$|\W+(?:error|page|not|file|seite)|\s*[-–—:|])|^not found\W*$",
    r"(?:page|article|content|file|url)(?: you\b.{0,40})? (?:(?:was |is |could |can)?not (?:be )?(?:found|available)|no longer (?:exists|available))",
    r"page(?: you\b.{0,40})? (?:does(?: not|n['’]t) exist|(?:can|couldn)['’]t be found)|nothing found",
    r"(?:can['’]t|cannot|couldn['’]t|could not) (?:seem to )?find (?:the|that|this) page|^(?:oops\W*)?something went wrong\W*$",
    r"^internal server error|^service (?:temporarily )?unavailable|^bad gateway|down for maintenance|^(?:under )?maintenance\W*$",
    r"seite (?:\S+ ){0,3}nicht gefunden|page (?:introuvable|non trouvée)|p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)",
    "страница не найдена|页面不存在|页面未找到|ページが見つかりません|페이지를 찾을 수 없",
)

# What stands in place of the rest of a story.
PAYWALL = _any(
    r"(?:subscri\w+|sign (?:in|up)|log ?in|register|account|member|trial)\b.{0,60}\bto (?:continue|keep|read|unlock)\b",
    r"to (?:continue reading|keep reading|read (?:the (?:full|rest)|this (?:article|story))).{0,60}(?:subscri|sign|log ?in|regist)",
    r"(?:continue|keep) reading (?:with|by|for)|already (?:a (?:paid )?(?:subscriber|member)|have an account|subscribed)|unlock (?:this|the full)",
    r"(?:article|story|content|post) is (?:\w+ ){0,3}(?:for|to) (?:\w+ ){0,2}(?:subscribers|members)|subscribers? only|reached your .{0,30}limit",
    r"weiterlesen mit|jetzt weiterlesen|um weiterzulesen|(?:bereits|schon) (?:\S+ ){0,2}(?:abonnent|abo\b)|nur für abonnenten",
    "la suite est réservée|déjà abonné|pour lire la suite|(?:para|sigue) (?:seguir |continuar )?(?:leyendo|lendo)|ya (?:eres|es) suscriptor",
    "exclusiv[oa] para (?:suscriptores|assinantes)|riservato agli abbonati|sei già abbonato|al abonnee|allerede abonnent|redan prenumerant",
    "有料会員になると|この記事は有料|会員限定|订阅后|付费阅读|только подписчикам",
)
REMAINDER = _any(r"il vous reste [\d.,]+ ?% de cet article|残り\d+文字")
