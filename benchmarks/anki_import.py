"""`python -m benchmarks.anki_import PACKAGE COLLECTION` is Anki's own import, with scheduling. It loads none of ours."""

import sys

from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest

package, path = sys.argv[1:]
collection = Collection(path)
options = ImportAnkiPackageOptions(with_scheduling=True)
collection.import_anki_package(ImportAnkiPackageRequest(package_path=package, options=options))
has_reviews = collection.db.scalar("SELECT 1 FROM revlog LIMIT 1")
collection.close()
if not has_reviews:
    sys.exit("Anki imported no reviews")
