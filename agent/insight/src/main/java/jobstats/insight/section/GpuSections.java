package jobstats.insight.section;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuDetail;
import jobstats.core.summary.GpuFaults;
import jobstats.core.text.FigureUnit;
import jobstats.insight.diagnosis.FaultSource;
import jobstats.insight.diagnosis.JobGpu;
import jobstats.insight.diagnosis.Xid;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

/** What is known of each GPU besides its load and memory. */
final class GpuSections {
  private static final int MOST_XIDS = 10;

  private static final List<Column<JobGpu>> PLACE =
      List.of(
          Column.ofText("node", "", JobGpu::node),
          Column.ofText("gpu", "", JobGpu::number),
          Column.<JobGpu>ofText(
                  "place",
                  "GPU",
                  gpu -> HostList.shortName(gpu.node()) + " (GPU " + gpu.number() + ")")
              .notInCsv());

  private GpuSections() {}

  /** The gravest first. */
  static Optional<Section> faults(List<JobGpu> all, int most) {
    List<JobGpu> gpus =
        all.stream()
            .filter(gpu -> !faults(gpu).equals(GpuFaults.NONE))
            .sorted(Comparator.comparing(GpuSections::source))
            .toList();
    if (gpus.isEmpty()) {
      return Optional.empty();
    }
    List<Column<JobGpu>> columns = new ArrayList<>(PLACE);
    columns.add(
        Column.<JobGpu>ofText(
                "xids",
                "XIDs",
                gpu ->
                    faults(gpu).xids().stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(", ")))
            .notInCsv());
    columns.add(
        Column.of(
            "ecc_errors", "ECC Errors", FigureUnit.COUNT, gpu -> (double) faults(gpu).eccErrors()));
    columns.add(
        Column.of(
            "remapped_rows",
            "Remapped Rows",
            FigureUnit.COUNT,
            gpu -> (double) faults(gpu).remappedRows()));
    columns.add(Column.ofText("points_at", "Points At", gpu -> source(gpu).key()));
    Section section =
        Section.of(
                "gpu_faults",
                "GPU Faults",
                source(gpus.getFirst()) != FaultSource.NONE,
                columns,
                gpus)
            .with(
                "rows",
                Json.array(
                    gpus.stream()
                        .map(
                            gpu ->
                                Section.object(columns, gpu)
                                    .with(
                                        "xids",
                                        Json.array(
                                            faults(gpu).xids().stream()
                                                .map(code -> Json.of(code.longValue())))))))
            .cutTo(most, "GPU");
    String meanings =
        gpus.stream()
            .flatMap(gpu -> faults(gpu).xids().stream())
            .distinct()
            .map(Xid::of)
            .filter(xid -> !xid.meaning().isEmpty())
            .limit(MOST_XIDS)
            .map(xid -> "XID " + xid.code() + ": " + xid.meaning() + ".")
            .collect(Collectors.joining(" "));
    return Optional.of(meanings.isEmpty() ? section : section.remarking(meanings));
  }

  /** A site stores these to have them shown, so they always are. */
  static Optional<Section> details(List<JobGpu> all, int most) {
    List<JobGpu> gpus = all.stream().filter(gpu -> !gpu.usage().details().isEmpty()).toList();
    if (gpus.isEmpty()) {
      return Optional.empty();
    }
    List<Column<JobGpu>> columns = new ArrayList<>(PLACE);
    gpus.stream()
        .flatMap(gpu -> gpu.usage().details().keySet().stream())
        .distinct()
        .sorted(GpuDetail.ORDER)
        .forEach(
            name ->
                columns.add(
                    new Column<JobGpu>(
                            name,
                            GpuDetail.title(name),
                            gpu ->
                                Optional.ofNullable(gpu.usage().details().get(name))
                                    .map(value -> Cell.of(GpuDetail.spell(name, value)))
                                    .orElse(Cell.UNKNOWN))
                        .notInCsv()));
    return Optional.of(
        Section.of("gpu_detail", "GPU Detail", true, columns, gpus)
            .with(
                "rows",
                Json.array(
                    gpus.stream()
                        .map(gpu -> Section.object(PLACE, gpu).with("metrics", metrics(gpu)))))
            .cutTo(most, "GPU"));
  }

  /** In the units of their series. */
  private static Json metrics(JobGpu gpu) {
    Map<String, Json> values = new LinkedHashMap<>();
    gpu.usage().details().forEach((name, value) -> values.put(name, Json.of(value, 3)));
    return new Json.Obj(values);
  }

  private static GpuFaults faults(JobGpu gpu) {
    return gpu.usage().faults();
  }

  private static FaultSource source(JobGpu gpu) {
    return FaultSource.of(faults(gpu));
  }
}
