package jobstats.web.plot;

import java.util.Locale;
import jobstats.insight.timeline.Resource;

/** What one plot shows of each node or GPU. */
enum PlotKind {
  CPU("CPU", "cores", Resource.CPU),
  MEMORY("Memory", "bytes", Resource.MEMORY),
  GPU("GPU load", "%", Resource.GPU),
  GPU_MEMORY("GPU memory", "bytes", Resource.GPU_MEMORY),
  GPU_POWER("GPU power", "W", Resource.GPU_POWER);

  final String title;
  final String unit;
  final Resource resource;

  PlotKind(String title, String unit, Resource resource) {
    this.title = title;
    this.unit = unit;
    this.resource = resource;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
