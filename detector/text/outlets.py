"""Recognise the names of news outlets, reputable or not, so that no text is judged by them."""

import re

_NAMES = """
ABC, AFP, AP, Agence France-Presse, Al Jazeera, Al-Jazeera, AlterNet, Associated Press, Atlantic Monthly,
Axios, BBC, Babylon Bee, Before It's News, Blaze, Bloomberg, Breitbart, Business Insider, BuzzFeed, CBC, CBS,
CGTN, CNBC, CNET, CNN, Christian Science Monitor, Deutsche Welle, Drudge Report, Economist, Engadget, Forbes,
Fox, FOX, Gateway Pundit, Gizmodo, Global Research, Guardian, Haaretz, HuffPost, InfoWars, Infowars,
Intercept, LifeSiteNews, MSNBC, Mother Jones, NBC, NPR, NYT, National Review, NaturalNews, New Yorker,
NewsPunch, Newsmax, Newsweek, OAN, OANN, Onion, PBS, PolitiFact, Politico, POLITICO, Press TV, Prison Planet,
ProPublica, RIA Novosti, RT, Raw Story, Reuters, REUTERS, Russia Today, Salon, Slate, Snopes, Sputnik, TASS,
TechCrunch, Telegraph, UPI, USA TODAY, USA Today, Verge, Vox, WND, WSJ, Wall Street Journal, Wired,
WorldNetDaily, Xinhua, YourNewsWire, Zero Hedge, ZeroHedge
"""
_KINDS = "News|Times|Post|Tribune|Herald|Gazette|Journal|Chronicle|Examiner|Observer|Inquirer|Globe|Wire"
_NAMED = "|".join(re.escape(name.strip()) for name in _NAMES.split(","))
_CITY = r"(?:(?:New|Los|San|Las|St\.|South China) )?"

OUTLET = re.compile(
    rf"\b(?:[Tt]he )?(?:(?:{_NAMED})(?: News)?(?:\.com)?"
    rf"|Daily [A-Z][a-z]+|{_CITY}[A-Z][A-Za-z]{{1,20}}[ -](?:{_KINDS})"
    r"|[A-Za-z][\w-]{1,40}\.(?:com|org|net|news|info|co\.uk))\b"
)
