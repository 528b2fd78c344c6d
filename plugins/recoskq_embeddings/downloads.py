"""What the models' downloads share: a quick test of the network, and their messages."""

import errno
import logging
import queue
import threading

from recoskq import PartError
from recoskq_models import CATALOGUE

_PATIENCE = 4.0  # seconds


def require_answer(url: str) -> None:
    """Raises OSError unless the first byte at `url` arrives in time.

    The downloaders retry for minutes, or wait for ever. Asking first puts no limit on a download that is only slow.
    """
    outcome: queue.SimpleQueue[OSError | None] = queue.SimpleQueue()
    # A socket's timeout covers neither the look-up of a name nor the sum of several redirects.
    threading.Thread(target=lambda: outcome.put(_outage(url)), daemon=True).start()
    try:
        error = outcome.get(timeout=_PATIENCE)
    except queue.Empty:
        error = TimeoutError(f"no answer in {_PATIENCE:g} s")
    if error:
        raise error


def _outage(url: str) -> OSError | None:
    import ssl
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(url, headers={"Range": "bytes=0-0"}), timeout=2 * _PATIENCE) as response:
            response.read(1)
    except HTTPError as error:
        # Most refusals are left to the downloader, which may have a token. It would retry these ones for minutes.
        return error if error.code in (408, 429) or error.code >= 500 else None
    except OSError as error:
        # A certificate error is left to the downloader too, since it may trust other certificates.
        return None if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError) else error
    except Exception as error:
        return OSError(error)
    return None


def announce(model: str) -> None:
    entry = CATALOGUE.get(model)
    facts = f" ({entry.megabytes} MB, {entry.licence})" if entry else ""
    logging.getLogger("recoskq").warning("Downloading the model %s%s. Later runs skip this.", model, facts)


def failure(model: str, error: Exception, folder_variable: str) -> PartError:
    """The error for a failed download. `folder_variable` is the environment variable that says where downloads go."""
    cause = str(error).strip().partition("\n")[0].rstrip(".")[:160] or type(error).__name__
    fix = "Check the name and the network"
    if getattr(error, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS):
        fix = f"Set {folder_variable} to a writable folder"
    elif getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        fix = f"Make room, or set {folder_variable} to a folder on another disk,"
    return PartError(
        f"The model {model!r} is not on this machine, and downloading it failed ({cause}). "
        f"{fix} and run `recoskq models download {model}`, or search without a model: --similarity exact."
    )
