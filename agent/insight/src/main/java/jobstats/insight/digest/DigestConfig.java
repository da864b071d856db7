package jobstats.insight.digest;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.mail.Notice;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * The {@code digest} section.
 *
 * @param coreHours the waste in a period from which a user is told; so is {@code gpuHours}
 * @param jobs how many of their worst workloads
 * @param addresses by user, where a mail does not go to the name itself
 */
public record DigestConfig(
    Path stateDir,
    List<String> admins,
    int days,
    double coreHours,
    double gpuHours,
    int jobs,
    Set<String> exceptUsers,
    Map<String, String> addresses,
    DigestText forUsers,
    DigestText forManagers) {
  public static DigestConfig of(Config config) {
    Setting section =
        config
            .root()
            .get("digest")
            .withKeys(
                "state_dir",
                "admins",
                "days",
                "wasted_core_hours",
                "wasted_gpu_hours",
                "jobs",
                "except_users",
                "addresses",
                "user_mail",
                "manager_mail");
    Map<String, String> addresses = new HashMap<>();
    section
        .get("addresses")
        .entries()
        .forEach((user, address) -> addresses.put(user.strip(), MailConfig.address(address)));
    return new DigestConfig(
        section.get("state_dir").optionalFile().orElse(Path.of("/var/lib/jobstats-digest")),
        MailConfig.admins(section.get("admins")),
        section.get("days").whole(7, 1, 366),
        section.get("wasted_core_hours").number(1000, 0, 1e12),
        section.get("wasted_gpu_hours").number(24, 0, 1e12),
        section.get("jobs").whole(3, 1, 20),
        section.get("except_users").texts().stream()
            .flatMap(names -> Stream.of(names.strip().split("[,\\s]+", -1)))
            .collect(Collectors.toSet()),
        addresses,
        DigestText.of(
            section.get("user_mail"),
            "Your jobs on {cluster} left resources unused",
"""
From {period}, your jobs on {cluster} held {core_hours} core-hours and {gpu_hours} GPU-hours.
Of those, {wasted_core_hours} core-hours and {wasted_gpu_hours} GPU-hours went unused. This work left the most:

{details}
A job that asks for less starts sooner, and so do those of others.\
"""),
        DigestText.of(
            section.get("manager_mail"),
            "Usage of {account} on {cluster}, {period}",
"""
From {period}, the account {account} held {core_hours} core-hours and {gpu_hours} GPU-hours.
Of those, {wasted_core_hours} core-hours and {wasted_gpu_hours} GPU-hours went unused.

{details}\
"""));
  }

  /** Whether a user is told who had this usage in {@code length} days. More days allow more. */
  boolean isTooMuch(Totals sums, long length) {
    double periods = Math.max(1, (double) length / days);
    return sums.get(Summand.WASTED_CORE_HOURS) > coreHours * periods
        || sums.get(Summand.WASTED_GPU_HOURS) > gpuHours * periods;
  }

  /** Empty for a user who has only a number, or a name that is no address. */
  Optional<String> addressOf(String user) {
    return Optional.ofNullable(addresses.get(user))
        .or(
            () ->
                Optional.of(user).filter(name -> Notice.isAddress(name) && !name.matches("\\d+")));
  }
}
