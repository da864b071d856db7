package jobstats.web.page;

import java.util.List;
import jobstats.energy.gpu.GpuKind;

/** One cluster's GPUs. */
public record GpusPage(String cluster, List<String> clusters, List<GpuKind> kinds) {}
