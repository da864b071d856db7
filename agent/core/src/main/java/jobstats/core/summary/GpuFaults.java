package jobstats.core.summary;

import java.util.List;

/**
 * What a GPU's driver reported while a job had it.
 *
 * @param xids the codes of its XID events, each once
 * @param eccErrors those that could not be corrected
 */
public record GpuFaults(List<Integer> xids, long eccErrors, long remappedRows) {
  public static final GpuFaults NONE = new GpuFaults(List.of(), 0, 0);
}
