"""Types into a sheet in LibreOffice Calc, and saves it. Run by the Python that has LibreOffice's `uno` module.

The arguments are the name of Calc's pipe, the file to open, the file to save, and {word: {column: text}} as JSON.
"""

import json
import os
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

FILTERS = {
    ".xlsx": {"FilterName": "Calc MS Excel 2007 XML"},
    ".csv": {"FilterName": "Text - txt - csv (StarCalc)", "FilterOptions": "44,34,76"},  # commas, quotes, UTF-8
}


def properties(path, **more):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in (FILTERS[path.suffix] | more).items())


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    while True:
        try:
            context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.2)


def main(pipe, source, target, changes):
    document = connect(pipe).loadComponentFromURL(source.as_uri(), "_blank", 0, properties(source, Hidden=True))
    sheet = document.Sheets.getByIndex(0)
    used = sheet.createCursor()
    used.gotoEndOfUsedArea(True)
    header, *rows = used.getDataArray()
    for line, row in enumerate(rows, 1):
        for column, text in changes.get(row[0], {}).items():
            sheet.getCellByPosition(header.index(column), line).FormulaLocal = text  # as if typed
    document.storeToURL(target.as_uri(), properties(target))
    document.close(True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), json.loads(sys.argv[4]))
    os._exit(0)  # the bridge's threads are still running, and can crash an orderly exit
