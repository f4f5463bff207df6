"""Stock phrases of web pages, in the commoner languages. Each pattern is matched against lower-case text."""

import re


def _any(lines: str, before: str = "", after: str = "") -> re.Pattern[str]:
    """Return a pattern that matches any of these lines."""
    return re.compile(f"{before}(?:{'|'.join(line.strip() for line in lines.strip().splitlines())}){after}")


# A whole paragraph that is only a label.
LABEL = _any(
    r"""
    advertisement|advertising|ad|sponsored|anzeige|werbung|publicité|publicidade?|pubblicità|annonse?
    advertentie|reklama|реклама|广告|広告|(?:story|article) continues.{0,30}|continue reading.{0,20}
    read more|tags|loading|share(?: this)?(?: \w+)?|related(?: \w+)?
    """,
    before=r"\W*+",
    after=r"\W*$",
)

# The start of a paragraph that points at another article, or stands in for an embedded post.
POINTER = _any(
    r"""
    (?:read (?:more|also|next)|also read|see (?:also|more)|related(?: \w+)?|more|watch|recommended) ?[:|»>]
    (?:lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|(?:à )?lire aussi|le[ea]r? también) ?[:|»>]
    (?:leia (?:também|mais)|leggi anche|lees ook|les også|läs (?:också|mer)|czytaj \w+) ?[:|»>]
    (?:baca juga|читайте также) ?[:|»>]
    to view this (?:video|content)|your browser (?:does not|doesn['’]t) support|please enable javascript
    an dieser stelle (?:finden|befindet) |ich bin damit einverstanden, dass|empfohlener \w+ inhalt
    """,
    before=r"\W*+",
)

# The heading of a list of other articles.
OTHER_ARTICLES = _any(
    r"""
    (?:the )?(?:latest|more|other|top|related|recent|popular|trending) (?:\w+ )?(?:headlines|news|stories)
    (?:more|other|related|recent|latest) (?:articles|posts)|headlines|more from .{1,30}|most (?:read|popular)
    you (?:may|might) also like|read next|in other news|weitere (?:artikel|meldungen|nachrichten)
    """,
    after=r"\W*$",
)

COMMENTS = _any(r"\d+ (?:comments?|kommentare?)|comments \(\d+\)|leave a (?:comment|reply)", after=r"\W*$")

# The link at the end of a teaser.
READ_ON = _any(
    r"""
    read (?:more|on|the (?:full )?(?:story|article))|full (?:story|article)|continue reading|weiterlesen
    lire la suite|leer más|leia mais|leggi tutto|lees (?:meer|verder)|читать далее
    """,
    after=r"\W*$",
)

# The link from an excerpt to the article.
FULL_ARTICLE = _any(r"""
    (?:read|view|see) (?:the )?(?:full|entire|whole|rest of (?:the|this)) (?:story|article|post)
    continue reading (?:at|on|here)|zum (?:ganzen|vollständigen) artikel
    lire (?:l['’]article complet|la suite sur)|leer (?:la noticia|el artículo) complet[oa]
""")

# The heading of a gallery that is set into an article.
GALLERY = _any(
    r"""
    (?:photo |picture |related )?(?:gallery|slideshow)|in (?:pictures|photos)
    (?:pictures|photos) of the (?:day|week)|(?:bilder|foto)(?:galerie|strecke)|en images|diaporama
    (?:foto)?galer[ií]a|galleria|fotogallery
    """,
    after=r"\W*(?::|$)",
)

# The labels of a pager's links. "Next" alone may also lead to the next article.
NEXT = _any(
    r"""
    next|continued?|continue reading|weiter|suivante?|siguiente|pr[óo]xim[ao]|avanti|volgende|nästa|dalej
    sonraki|selanjutnya|далее|вперёд|التالي|次へ|다음|[>›»→]
    """,
    before=r"\W*?",
    after=r"\W*$",
)
NEXT_PAGE = _any(r"""
    next (?:page|slide)|continued? on page|nächste seite|page suivante|página siguiente|siguiente página
    próxima página|pagina successiva|volgende pagina|nästa sida|następna strona|sonraki sayfa
    halaman (?:selanjutnya|berikutnya)|следующая страница|الصفحة التالية|下一[页頁]|次のページ|다음 페이지
    další strana|következő oldal|pagina următoare|seuraava sivu|n[æe]ste side|trang sau|наступна сторінка
""")

# What blogging tools add to each item of a feed.
FEED_FOOTER = _any(r"""
    the post .{1,300} (?:appeared first|first appeared) on |der beitrag .{1,300} erschien zuerst auf
    l['’]article .{1,300} est apparu en premier sur |la entrada .{1,300} (?:se publicó|aparece) primero en
""")

PHOTO_CREDIT = _any(
    "photo|photograph|foto|bild|image|picture|credit|фото",
    before=r"(?:^|[.(|] ?)",
    after=r"(?: credit)?:.{1,60}$",
)

# The publisher asking something of the reader.
APPEAL = _any(r"""
    (?:our|the|my|free|daily|weekly|unser\w*|notre|nuestra) (?:\S+ ){0,2}newsletter|^sign up|^subscribe
    follow (?:us|me|@|\w+ on)|^click here|(?:our|unser\w*) whatsapp|whatsapp.(?:channel|kanal)
    ^copyright (?:\(c\) )?\d{4}|our telegram|on google news|all rights reserved
    abonnieren sie|abonnez-vous|suscríbete
""")

# The first-person sentence by which a consent notice is known, and the words of the rest of it.
NOTICE = _any(
    r"""
    (?:we|(?:this|our) (?:web)?site)(?: \S+){0,8} uses?(?: \S+){0,3} cookies
    we and our (?:\S+ ){0,2}partners|by (?:clicking|continuing|selecting)(?: \S+){1,20} cookies
    (?:wir|diese \w+) (?:\S+ ){0,4}(?:verwende|nutz|setz|benutz)\w+(?: \S+){0,6} cookies
    wir und unsere (?:\S+ )?partner|(?:nous utilisons|ce site utilise)(?: \S+){0,3} cookies
    nous et nos (?:\S+ )?partenaires|używamy plików cookie|мы используем (?:\S+ )?cookie
    (?:utilizamos|usamos|utilizziamo|usiamo|(?:questo|este) sit\w+ (?:web )?u\w+)(?: \S+){0,3} cookie
    (?:nosotros y nuestros|noi e i nostri|wij en onze|vi o\w+ vå?\w+) (?:\S+ )?(?:socios|partner)
    (?:wij|we|vi) (?:gebruiken|använder|bruker|bruger)(?: \S+){0,3} cookies
    """,
    before=r"(?:^|[.,!?] )",
)
# A notice in other words speaks to the reader, and for the site or beside a button.
READER = _any("you|your|ihre?n?|vous|vos|votre", before=r"\b", after=r"\b")
PUBLISHER = _any("we|our|us|this (?:web)?site|wir|unser\\w*|nous|nos|notre", before=r"\b", after=r"\b")
ACCEPT = _any(
    "accept|agree|allow|consent|got it|ok\\b|akzept|zustimm|einverstanden|acept|accett|aceit|akkoord",
    before=r"\b",
)
QUOTE = re.compile('["“”«»„]')
NOTICE_TOPIC = _any("cookie|consent|privac|tracking|gdpr|datenschutz")
NOTICE_WORDS = _any("""
    cookie|consent|privac|personali[sz]|personal data|partner|partenaire|advertis|tracking|legitimate interest
    accept|reject|preferences|settings|your (?:device|choice|data)|einwillig|zustimm|datenschutz|werbung
    données|datos|akzept|ablehn|widerruf|einstellung|personenbezog|measure|withdraw|device|browser|agree
""")

CHALLENGE = _any(r"""
    enable javascript and cookies|enable js and disable|checking if the site connection
    (?:verify\w*|confirm|prove|make sure|know)(?: that)? you(?: are|['’]re) (?:(?:a )?human|not a \w*bot)
    are you a (?:robot|human)|^just a moment\W*$|^attention required|^access denied(?:$|\W\W)|^403 forbidden
    ^pardon our interruption|unusual (?:traffic|activity) from your|complete the (?:security check|captcha)
    you have been blocked|access to this page has been denied|you don['’]t have permission to access
    incapsula incident|^request unsuccessful|(?:not |un)available in your (?:country|region|location)
    javascript (?:and|&) cookies (?:are|must|to|and reload)
    (?:^|we |we['’]re |we are )(?:verif\w+|checking) your (?:browser|connection)
    you['’]re not a \w*bot|your (?:request|access|ip(?: address)?) (?:has been|was|is) (?:\w+ )?blocked
    (?:disable|turn off|pause) (?:your|any) ad.?block|^too many requests|you have sent too many requests
    unavailable in most european countries|dass sie (?:ein mensch|kein roboter) sind
    que vous êtes (?:un )?humain|que (?:eres|usted es) (?:un ser )?humano|вы не робот
""")

# A page that is not there.
NOT_FOUND = _any(r"""
    (?:^|error |fehler |erreur )(?:404|410)(?:$|\W+(?:error|page|not|file|seite)|\s*[-–—:|])
    (?:page|url|(?:^|this |requested )(?:article|content|file)) (?:\w+ |can)?not (?:be )?(?:found|avail)
    (?:page|url|article|content|file) you\b.{0,40} (?:can)?not (?:be )?(?:found|avail)
    (?:page|article|content)(?: you\b.{0,40})? (?:is )?no longer (?:exists|available)|^not found\W*$
    page(?: you\b.{0,40})? (?:does(?: not|n['’]t) exist|(?:can|couldn)['’]t be found)|^nothing found\W*$
    (?:can['’]t|cannot|couldn['’]t|could not) (?:seem to )?find (?:the|that|this) page
    (?:page|article|story|content) (?:has (?:been (?:removed|deleted)|expired)|is missing)\W*$
    seite (?:\S+ ){0,3}nicht gefunden|page (?:introuvable|non trouvée)|[-–—:|] (?:error )?404$
    p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)
    страница не найдена|页面不存在|页面未找到|ページが見つかりません|페이지를 찾을 수 없
""")
# A site that is out of order, or no longer there.
OUT_OF_ORDER = _any(r"""
    (?:^|error |fehler |erreur )(?:400|50[0234])(?:$|\W+(?:error|page|not|file|seite)|\s*[-–—:|])
    ^(?:oops\W*)?something went wrong\W*$|^internal server error|^service (?:temporarily )?unavailable
    ^(?:an? )?(?:unexpected )?error(?: has)?(?: occurred)?\W*$|^index of /
    (?:page|article|story|content) is unavailable\W*$
    domain(?: name)? (?:is|may be) for sale|^account (?:has been )?suspended\W*$|^welcome to nginx
    ^(?:coming soon|under construction)\W*$|^(?:error establishing a )?database (?:connection|error)$
    ^bad gateway|down for maintenance|^(?:under )?maintenance\W*$
""")
ERROR = _any(f"{NOT_FOUND.pattern}|{OUT_OF_ORDER.pattern}")
# The sentence with which a publisher takes the article on this very page down.
WITHDRAWN = _any(
    r"""
    this (?:article|story|post|page|piece) (?:has been|was) (?:removed|deleted|withdrawn|retracted|taken down)
    this (?:article|story|post|page) is no longer available|we have (?:removed|withdrawn|retracted) this
    dieser (?:artikel|beitrag) (?:wurde (?:\S+ ){0,6}(?:entfernt|gelöscht|zurückgezogen)|ist nicht mehr)
    cet article (?:a été (?:supprimé|retiré|dépublié)|n['’]est plus disponible)
    est[ea] (?:artículo|noticia) (?:ha sido|fue) (?:eliminad|retirad)
    est[ea] (?:artigo|matéria|notícia) foi (?:removid|retirad)|questo articolo è stato (?:rimosso|ritirato)
    dit artikel is (?:verwijderd|ingetrokken)|acest articol a fost (?:șters|retras)
    (?:ten )?artykuł został usunięty|(?:эта статья|этот материал) (?:была? )?(?:удал[её]н|снят)
    该(?:文章|内容)已(?:被.{0,6})?删除|この記事は(?:削除され|公開を?終了)|삭제된 기사입니다
    """,
    before=r"(?:^\W*|[.,:!] )",
)
# An error page in other words speaks to the reader, and of the site.
TO_THE_READER = _any(
    "you|your|we|sorry|please|oops|leider|bitte|désolée?|veuillez", before=r"\b", after=r"\b"
)
OF_THE_SITE = _any(
    r"""
    (?:home ?|front |this |that |the )page|(?:this|our) (?:web)?site|the (?:link|address|menu)|url|search\w*
    try again|cookies|(?:start)?seite|suche|page d['’]accueil|cette page
    """,
    before=r"\b",
    after=r"\b",
)
NEEDS_SCRIPT = _any(r"""
    (?:enable|requires?|without|turn on|activate|activer|activa|habilit\w+) javascript
    javascript (?:\S+ ){0,3}(?:enabled|disabled|required|aktivier|deaktivier)
""")

# The whole headline, or the name in the address, of a page that every site has.
SITE_PAGE = _any(
    r"""
    about(?: us)?|contact(?: us)?|advertise(?: with us)?|(?:log|sign) ?(?:in|up)|register|my account|subscribe
    privacy|(?:privacy|cookies?) (?:policy|notice|statement|settings)|terms(?: of \w+| (?:and|&) conditions)?
    search(?: results(?:(?: for|:).*)?)?|you searched for.*|(?:shopping |your )?(?:cart|basket)|accessibility
    impressum|kontakt|über uns|datenschutz(?:erklärung)?|agb|mentions légales|politique de confidentialité
    site ?map|aviso legal|política de (?:privacidade?|cookies)
    """,
    after=r"\W*$",
)
CART = _any("""
    add to (?:cart|basket|bag|trolley)|in den (?:warenkorb|einkaufswagen)|ajouter au panier
    añadir (?:al carrito|a la cesta)|adicionar ao carrinho|aggiungi al carrello|in winkelwagen|в корзину
""")

# What stands in place of the rest of an article.
_JOIN = (
    r"\b(?:subscribe|sign (?:in|up)|log(?:ged)? ?in|register|become a (?:member|subscriber)|^upgrade"
    r"|create an? (?:free )?account|subscription is required)\b"
)
_THE_REST = r"(?:the (?:full|rest|whole|entire)|this (?:article|story|post|content)|(?:on|more|this)\W*$)"
PAYWALL = _any(
    rf"{_JOIN}.{{0,60}}\bto (?:continue(?:$|[.!,])|(?:read|unlock|view|see|access) {_THE_REST})"
    rf"|^to continue\b.{{0,30}}{_JOIN}"
    r"""
    (?:subscri|sign (?:in|up)|log ?in|register|account|member|trial).{0,60}\bto (?:continue|keep) reading
    ^want to (?:read more|keep reading|continue)\W
    (?:all|of) your (?:\S+ )?free (?:articles|stories)|(?:story|article) is behind (?:our|the|a) paywall
    ^this is (?:a )?(?:premium|subscriber)|unlimited (?:\w+ )?access\b.{0,80}(?:sign|log) ?in\b
    to (?:(?:continue|keep) reading|read (?:the (?:full|rest)|this)).{0,60}(?:subscri|sign|log ?in|regist)
    (?:continue|keep) reading (?:this \w+ )?(?:with|by|for) |already (?:a (?:paid )?subscriber|subscribed)
    (?:article|story|content|post) is (?:\w+ ){0,3}(?:for|to) (?:\w+ ){0,2}(?:subscribers|members)
    unlock (?:this|the full) (?:article|story)|(?:^\W*|for )subscribers? only|reached your .{0,30}limit
    weiterlesen mit|jetzt weiterlesen|um weiterzulesen|(?:bereits|schon) (?:\S+ ){0,2}(?:abonnent|abo\b)
    nur für abonnenten|la suite est réservée|déjà abonné|pour lire la suite
    (?:para|sigue) (?:seguir |continuar )?(?:leyendo|lendo)|ya (?:eres|es) suscriptor
    exclusiv[oa] para (?:suscriptores|assinantes)|riservato agli abbonati|sei già abbonato|al abonnee
    réservée? aux abonnés|(?:alleen|exclusief) voor abonnees|(?:tylko|wyłącznie) dla (?:prenumerator|subskryb)
    abonează-te pentru|(?:doar|numai) pentru abonați|pouze pro předplatitele|abonelere özel
    allerede abonnent|redan prenumerant|この記事は有料|订阅后|付费阅读|только подписчикам
    """
)
REMAINDER = _any(r"il vous reste [\d.,]+ ?% de cet article|残り\d+文字")
