"""Pack files as students do: in zips, tars and notebooks."""

import io
import json
import tarfile
import zipfile


def as_bytes(content):
    """Return a text in UTF-8, or bytes as they are."""
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """Return the bytes of a zip."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, mode="w:gz"):
    """Return the bytes of a tar. An entry's name may be a TarInfo."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in files.items():
            entry = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return data.getvalue()


def notebook(*cells, output=""):
    """Return the text of a notebook with these code cells, after a cell of prose that quotes code."""
    outputs = [{"output_type": "stream", "name": "stdout", "text": output}]
    code = [{"cell_type": "code", "source": cell.splitlines(True), "outputs": outputs} for cell in cells]
    prose = {"cell_type": "markdown", "source": "class Item:\n    is what I wrote first"}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [prose, *code]})
