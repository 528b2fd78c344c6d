"""Maps: the files of the page that the server offers, and an answer as a page of its own."""
