package jobstats.node.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;

/**
 * The GPUs that slurmd manages, in its own order: a job's {@code IDX} is a place in this list.
 *
 * @param files of each device; a MIG slice has several
 */
public record DeviceList(List<List<String>> files) {
  private static final int MOST_DEVICES = 1024;
  private static final Pattern LINE =
      Pattern.compile("Gres Name=gpu Type=\\S* Count=(\\d{1,9})(?: .*?File=(\\S+))?");

  /** Reads what {@code slurmd -G} prints. */
  static DeviceList parse(String text) {
    List<List<String>> devices = new ArrayList<>();
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      int count = Integer.parseInt(line.group(1));
      List<String> files = line.group(2) == null ? List.of() : HostList.expand(line.group(2));
      if (count == 1 && !files.isEmpty()) {
        devices.add(files);
      } else if (count == files.size() && devices.size() + count <= MOST_DEVICES) {
        files.forEach(file -> devices.add(List.of(file)));
      } else if (count > 0) {
        throw new Failure(
            "slurmd has %d GPUs with %d device files. Give each a File= in gres.conf."
                .formatted(count, files.size()));
      }
    }
    return new DeviceList(List.copyOf(devices));
  }
}
