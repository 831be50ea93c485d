"""Telling Dagster about one partition at a time.

A run holds a batch of books. An asset's own output would stand for all of them, so each book's
events are logged instead, and one bad book fails only its own partition.
"""

from collections.abc import Iterable
from functools import cached_property

import dagster as dg
from dagster._core.definitions import data_version
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)
from dagster._core.events import AssetMaterializationPlannedData

from kenkui_pipeline.defs import metadata
from kenkui_pipeline.quality.gates import GateResult
from kenkui_pipeline.stages import NARRATION


class PartitionLog:
    def __init__(
        self, context: dg.OpExecutionContext, partition: str, specs: Iterable[dg.AssetSpec]
    ) -> None:
        self._context, self.partition = context, partition
        self.waiting = {spec.key.path[-1]: spec for spec in specs}  # not materialized yet

    def materialized(self, name: str, facts: metadata.Metadata, version: str, parent: str) -> None:
        """`version` and `parent` are the data versions of the asset and of what it came from."""
        spec = self.waiting.pop(name)
        # Without these tags the UI takes the asset for out of date.
        tags = {
            data_version.CODE_VERSION_TAG: str(spec.code_version),
            data_version.DATA_VERSION_TAG: version,
            data_version.DATA_VERSION_IS_USER_PROVIDED_TAG: "true",
        }
        for dep in spec.deps:
            tags[data_version.get_input_data_version_tag(dep.asset_key)] = parent
            pointer = data_version.get_input_event_pointer_tag(dep.asset_key)
            tags[pointer] = data_version.NULL_EVENT_POINTER
        self._context.log_event(
            dg.AssetMaterialization(spec.key, metadata=facts, partition=self.partition, tags=tags)
        )

    def checked(self, name: str, result: GateResult | None) -> None:
        """A gate that the recipe turns off has no result."""
        warns = result and result.severity == "warning"
        self._context.log_event(
            dg.AssetCheckEvaluation(  # type: ignore[arg-type]  # taken, though not in the signature
                asset_key=dg.AssetKey(NARRATION),
                check_name=name,
                passed=not result or result.passed,
                metadata=metadata.of_gate(result) if result else {"skipped": "Off in this recipe."},
                severity=dg.AssetCheckSeverity.WARN if warns else dg.AssetCheckSeverity.ERROR,
                partition=self.partition,
                target_materialization_data=self._narration,
            )
        )

    @cached_property
    def _narration(self) -> AssetCheckEvaluationTargetMaterializationData | None:
        """The UI shows a partition's check as missing unless it names the latest narration."""
        wanted = dg.AssetRecordsFilter(dg.AssetKey(NARRATION), [self.partition])
        for latest in self._context.instance.fetch_materializations(wanted, limit=1).records:
            return AssetCheckEvaluationTargetMaterializationData(
                storage_id=latest.storage_id, run_id=latest.run_id, timestamp=latest.timestamp
            )
        return None

    def failed(self) -> None:
        """Dagster shows a partition as failed if a run planned it and ended without it."""
        context = self._context
        if context.has_assets_def:
            return  # such a run has planned its partitions already
        for spec in self.waiting.values():
            planned = AssetMaterializationPlannedData(spec.key, partition=self.partition)
            event = dg.DagsterEvent.build_asset_materialization_planned_event(
                context.job_name, context.op_handle.name, planned
            )
            context.instance.report_dagster_event(event, context.run.run_id)
