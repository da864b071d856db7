package jobstats.web.page;

import java.util.List;
import jobstats.energy.gpu.GpuKind;

/** One cluster's GPUs. */
public record GpusPage(String cluster, List<String> clusters, List<GpuKind> kinds) {
  public long gpus() {
    return kinds.stream().mapToLong(GpuKind::count).sum();
  }

  public long nodes() {
    return kinds.stream().flatMap(kind -> kind.nodes().stream()).distinct().count();
  }
}
