"""Questions about words and pairs: frequencies, collocates, KWIC lines and keyness."""
