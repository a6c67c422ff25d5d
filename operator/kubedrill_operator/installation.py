"""Holds the operator's settings and the resources that all of its Episodes share."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from kubedrill.episode import cluster_objects
from kubedrill.episode.admission import Admission
from kubedrill.kube.api import NAMESPACE, Api
from kubedrill.model.episode import Namespaces
from kubedrill.model.images import Images
from kubedrill.record.folder import RecordFolder
from kubedrill_operator.slots import Slots


@dataclass(frozen=True)
class Installation:
    api: Api
    images: Images
    node: str
    slots: Slots
    admission: Admission
    records: Path
    allows_cluster_scope: bool

    def folders(self, uid: str) -> tuple[RecordFolder, RecordFolder]:
        """Returns an Episode's record folder and its scratch folder."""
        return RecordFolder(self.records / uid / "out"), RecordFolder(self.records / uid / "scratch")

    def delete_namespaces(self, uid: str) -> None:
        """Deletes an Episode's namespaces. A shop that was taken over belongs to the Episode that built it."""
        for name in Namespaces.of(uid).all():
            self.api.delete(NAMESPACE, name)

    def discard(self, uid: str) -> None:
        """Removes all that an Episode has left: its changes to the cluster, its namespaces and its record."""
        cluster_objects.undo(self.api, self.folders(uid)[1])
        self.delete_namespaces(uid)
        shutil.rmtree(self.records / uid, ignore_errors=True)
