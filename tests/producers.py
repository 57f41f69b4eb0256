"""Files as LibreOffice and Chromium save them."""

import base64
import io
import shutil
import subprocess
import textwrap

import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

_SPACES = {
    **{name: name for name in ("office", "text", "style", "table", "presentation")},
    **{"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"},
}


def need(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def flat_odf(body, styles="", automatic="", kind="text", masters=""):
    spaces = " ".join(
        f"xmlns:{prefix}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0'"
        for prefix, name in _SPACES.items()
    )
    return (
        f"<?xml version='1.0' encoding='UTF-8'?><office:document {spaces} office:version='1.3' "
        "xmlns:dc='http://purl.org/dc/elements/1.1/' xmlns:xlink='http://www.w3.org/1999/xlink' "
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:styles>{styles}</office:styles>"
        f"<office:automatic-styles>{automatic}</office:automatic-styles>"
        f"<office:master-styles>{masters}</office:master-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def odf_style(name, family, **groups):
    properties = "".join(
        f"<style:{group.replace('_', '-')}-properties {own}/>" for group, own in groups.items()
    )
    return f"<style:style style:name='{name}' style:family='{family}'>{properties}</style:style>"


def odf_picture(png, anchor="text:anchor-type='as-char'"):
    return (
        f"<draw:frame {anchor} svg:width='15cm' svg:height='4cm'><draw:image><office:binary-data>"
        f"{base64.b64encode(png).decode()}</office:binary-data></draw:image></draw:frame>"
    )


def libreoffice(file, kind):
    """`kind` is an extension, perhaps followed by a colon and a filter's name."""
    need("soffice")
    folder = file.parent / kind.replace(":", " ")
    saved = folder / f"{file.stem}.{kind.partition(':')[0]}"
    if not saved.exists():
        profile = f"-env:UserInstallation={file.parent.as_uri()}/profile"
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, file]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
    return saved


def chromium_pdf(file):
    need("chromium")
    saved = file.with_suffix(".pdf")
    flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [f"--user-data-dir={file.parent}/profile", "--no-pdf-header-footer"]
    command = ["chromium", *flags, f"--print-to-pdf={saved}", file.as_uri()]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return saved


def picture_of(text, height=400):
    image = Image.new("L", (1500, height), "white")
    font = ImageFont.truetype(font_manager.findfont("DejaVu Serif"), 36)
    ImageDraw.Draw(image).multiline_text((60, 50), textwrap.fill(text, 66), 0, font, spacing=18)
    return image


def encoded(image, kind="PNG", **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()
