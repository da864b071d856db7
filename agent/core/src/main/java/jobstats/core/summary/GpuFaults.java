package jobstats.core.summary;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a GPU's driver reported while a job had it.
 *
 * @param xids the codes of its XID events, each once
 * @param eccErrors those that could not be corrected
 */
public record GpuFaults(List<Integer> xids, long eccErrors, long remappedRows) {
  public static final GpuFaults NONE = new GpuFaults(List.of(), 0, 0);

  public GpuFaults plus(GpuFaults later) {
    return new GpuFaults(
        Stream.concat(xids.stream(), later.xids.stream()).distinct().sorted().toList(),
        eccErrors + later.eccErrors,
        remappedRows + later.remappedRows);
  }
}
