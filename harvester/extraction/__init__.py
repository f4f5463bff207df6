"""HTML in, a normalised article out, on one parse."""

from harvester.extraction.markup.limits import MAX_PAGE_BYTES, PageTooDeep, PageTooLarge
from harvester.extraction.markup.parsing import check_selector
from harvester.extraction.page import extract

__all__ = ["MAX_PAGE_BYTES", "PageTooDeep", "PageTooLarge", "check_selector", "extract"]
