package jobstats.node.gpu;

import java.util.List;

/**
 * What a GPU's driver has reported since the reading before.
 *
 * @param xids the code of each XID event
 * @param eccErrors those that could not be corrected
 */
public record NewFaults(List<Integer> xids, double eccErrors, double remappedRows) {
  public static final NewFaults NONE = new NewFaults(List.of(), 0, 0);
}
