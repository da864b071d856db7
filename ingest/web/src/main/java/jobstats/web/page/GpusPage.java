package jobstats.web.page;

import java.util.List;
import jobstats.web.gpu.Gpus;

/** One cluster's GPUs. */
public record GpusPage(String cluster, List<String> clusters, List<Gpus.Kind> kinds) {}
