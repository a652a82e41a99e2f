"""What the explorer's page fetches for a word and for a cell, from a model served as `wiki`."""

_WORD = "model=wiki&word=guitar"
_CELL = "model=wiki&word=hydrogen&context=atom"
_GRID = "hydrogen,oxygen,carbon,helium,atom,atoms,gas,water,bond,ion,nitrogen,molecule"

READY = "/api/ready?model=wiki"
REQUESTS: dict[str, str] = {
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
}
