"""Sphinx's settings. From the repository's root: sphinx-build -W -c docs . build/site

The root is the source folder, so that a link which works in the repository also works on the site.
"""

import sys
from pathlib import Path

import recoskq

sys.path.insert(0, str(Path(__file__).parent / "site"))

project, release = "recoskq", recoskq.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_copybutton", "site_navigation", "site_reference"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/**", "models/**.md"]
exclude_patterns = [".*", "build", "models/data"]

myst_enable_extensions = ["html_image"]
myst_heading_anchors = 4
smartquotes = False

autodoc_default_options = {"members": True, "member-order": "bysource"}
python_maximum_signature_line_length = 90
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "recoskq"
html_favicon = "../recoskq/maps/static/icon.svg"
html_extra_path = ["site/index.html"]
html_static_path = ["site/manual.css"]
html_css_files = ["manual.css"]
html_show_copyright = html_show_sourcelink = False
