package jobstats.node.slurm;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;

/**
 * The GPUs that Slurm gave a job on this node.
 *
 * @param indexes places in slurmd's own list of devices
 */
public record GpuAllocation(String number, String uid, Set<Integer> indexes) {
  private static final String NAME = " JobName=";
  private static final String AFTER_NAME = "UserId=";
  private static final int MOST_GPUS = 1024;
  private static final Pattern HEAD = Pattern.compile("JobId=(\\d{1,10})");
  private static final Pattern USER = Pattern.compile("UserId=\\S*\\((\\d{1,10})\\)");
  private static final Pattern NODES =
      Pattern.compile("\\sNodes=(\\S+) CPU_IDs=\\S* Mem=\\S* GRES=(\\S*)");
  private static final Pattern WHOLE = Pattern.compile("(?:^|,)gpu[^(,]*\\(IDX:([\\d,-]+)\\)");
  private static final Pattern SHARED =
      Pattern.compile("(?:^|,)(?:shard|mps)[^(,]*\\(([\\d/,]+)\\)");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

  /**
   * Reads {@code scontrol --details show job}. The owner's own texts in it can look like anything:
   * the name before the allocation, and the others after it.
   *
   * @param name asked only if the job's name cannot be told from what follows it
   */
  static GpuAllocation parse(String text, String node, Supplier<String> name) {
    Matcher head = HEAD.matcher(text);
    int from = text.indexOf(AFTER_NAME);
    if (!head.lookingAt() || from < 0) {
      throw new Failure("scontrol did not describe the job");
    }
    if (from != text.lastIndexOf(AFTER_NAME)) {
      String own = name.get();
      int start = text.indexOf(NAME) + NAME.length();
      if (!text.startsWith(own, start)
          || !text.substring(start + own.length()).stripLeading().startsWith(AFTER_NAME)) {
        throw new Failure("the job was renamed while it was looked up");
      }
      from = start + own.length();
    }
    int to = text.indexOf("MinCPUsNode=", from);
    String trusted = text.substring(from, to < 0 ? text.length() : to);
    List<MatchResult> places = NODES.matcher(trusted).results().toList();
    Set<Integer> indexes = new TreeSet<>();
    for (MatchResult place : places) {
      if (places.size() == 1
          || HostList.expand(place.group(1)).stream()
              .anyMatch(host -> HostList.sameHost(host, node))) {
        add(place.group(2), indexes);
      }
    }
    Matcher user = USER.matcher(trusted);
    return new GpuAllocation(head.group(1), user.find() ? user.group(1) : "", indexes);
  }

  /** The indexes in a text such as {@code gpu:a100:3(IDX:0,2-3),nic:1(IDX:5)}. */
  static Set<Integer> wholeGpus(String gres) {
    Set<Integer> indexes = new TreeSet<>();
    for (MatchResult whole : WHOLE.matcher(gres).results().toList()) {
      for (MatchResult range : RANGE.matcher(whole.group(1)).results().toList()) {
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        IntStream.rangeClosed(first, Math.min(MOST_GPUS, last)).forEach(indexes::add);
      }
    }
    return indexes;
  }

  private static void add(String gres, Set<Integer> indexes) {
    indexes.addAll(wholeGpus(gres));
    // Such as 0/4,2/4: two of the second GPU's four shards.
    for (MatchResult shared : SHARED.matcher(gres).results().toList()) {
      String[] shares = shared.group(1).split(",", -1);
      IntStream.range(0, shares.length)
          .filter(i -> !shares[i].startsWith("0"))
          .forEach(indexes::add);
    }
  }
}
