"""What the explorer's page fetches from a model served as `wiki`, and from a library of one."""

_WORD = "model=wiki&word=guitar"
_CELL = "model=wiki&word=hydrogen&context=atom"
_GRID = "hydrogen,oxygen,carbon,helium,atom,atoms,gas,water,bond,ion,nitrogen,molecule"
_GROUPS = "dictionary=war:+army,+soldier*,+civil+war%0Amusic:+guitar,+song*,+band"

READY = "/api/ready?model=wiki"
REQUESTS: dict[str, str] = {
    "start page": "/api/corpora",
    "about the model": "/api/about?model=wiki",
    "completion": "/api/complete?model=wiki&word=gui",
    "word": f"/api/word?{_WORD}",
    "collocates": f"/api/collocates?{_WORD}",
    "lines": f"/api/lines?{_WORD}",
    "lines of a collocate": f"/api/lines?{_WORD}&context=bass",
    "neighbours by counts": f"/api/neighbours?{_WORD}&space=counts",
    "neighbours by PPMI": f"/api/neighbours?{_WORD}&space=ppmi",
    "neighbours by SVD": f"/api/neighbours?{_WORD}&space=svd",
    "shared contexts": f"/api/shared?{_WORD}&other=bass&space=svd",
    "network": f"/api/network?{_WORD}",
    "map": f"/api/map?{_WORD}",
    "heat map": f"/api/heatmap?model=wiki&words={_GRID}&contexts={_GRID}",
    "cell": f"/api/cell?{_CELL}",
    "lines of a cell": f"/api/lines?{_CELL}",
    "lines of the": "/api/lines?model=wiki&word=the&skip=1000000",
    "lines of a query in CQL": "/api/lines?model=wiki&word=%22guitar%22+[]%7B0,2%7D+%22solo%22",
    "passage": "/api/passage?model=wiki&at=5000000",
    "analogy": "/api/analogy?model=wiki&a=man&b=king&c=woman",
    "axis": "/api/axis?model=wiki&words=banker,farmer&low=poor,poverty&high=rich,wealth",
    "a dictionary's groups": f"/api/dictionary?model=wiki&{_GROUPS}",
}
# These may take longer, so the page is told to ask again. That reply is timed, and then the answer.
LONGER: dict[str, str] = {
    "matches": "/api/matches?model=wiki&word=guitar+*",
    "senses": f"/api/senses?{_WORD}",
    "sketch": f"/api/sketch?{_WORD}",
    "search": "/api/search?model=wiki&text=how+volcanoes+form",
    "collocates of the": "/api/collocates?model=wiki&word=the",
    "search again": "/api/search?model=wiki&text=the+causes+of+the+civil+war",
    "frequencies": "/api/frequencies?model=wiki",
    "runs of 3 words": "/api/frequencies?model=wiki&length=3",
    "clusters of a word": f"/api/frequencies?{_WORD}&length=3",
    "dispersion": "/api/dispersion?model=wiki&queries=war,+peace",
    "a dictionary's counts": f"/api/frequencies?model=wiki&{_GROUPS}",
    "a dictionary's trend": f"/api/trend?model=wiki&by=position&{_GROUPS}",
    "lines of a dictionary's group": f"/api/lines?model=wiki&word=war&{_GROUPS}",
    "lines at a position": "/api/lines?model=wiki&word=war&position=90-100",
    "forms of a lemma": "/api/forms?model=wiki&word=played",
    "a lemma": "/api/word?model=wiki&word=play&layer=lemma",
    "collocates of a lemma": "/api/collocates?model=wiki&word=play&layer=lemma",
    "lines of a lemma": "/api/lines?model=wiki&word=play&layer=lemma",
}
