package jobstats.insight.mail;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;

/**
 * What a mail is about, and to whom it goes: mostly one call of the MailProg.
 *
 * @param user the job's owner; empty if Slurm did not say
 * @param job the job or whole array to report on; none for mail that needs no report
 */
public record Notice(
    String subject,
    List<String> recipients,
    String cluster,
    String user,
    Optional<JobId> job,
    boolean wholeArray) {
  public static final String KIND = "mail";
  private static final int MAX_SUBJECT = 2000;
  private static final int MAX_RECIPIENTS = 50;
  private static final Set<String> ENDINGS = Set.of("Ended", "Failed", "Reached time limit");

  /** A job's owner chooses these; to sendmail, other forms are options, files or programs. */
  private static final Pattern ADDRESS =
      Pattern.compile("\\w[\\w.+='$-]{0,99}(@[A-Za-z0-9][A-Za-z0-9.-]{0,199})?");

  /** Reads Slurm's {@code -s SUBJECT RECIPIENT}, and its variables. */
  public static Notice of(List<String> arguments, Map<String, String> environment, Log log) {
    if (arguments.size() < 3 || !arguments.getFirst().equals("-s")) {
      throw new Failure("expected -s SUBJECT RECIPIENT. This program is for slurmctld to run.");
    }
    String subject = arguments.get(1);
    boolean wholeArray = subject.startsWith("Slurm Array Summary ");
    // The record of an array's tasks that never started has only an id of its own: the array's.
    String own = environment.getOrDefault("SLURM_JOB_ID", "");
    String id = wholeArray ? environment.getOrDefault("SLURM_ARRAY_JOB_ID", own) : own;
    String cluster = environment.getOrDefault("SLURM_CLUSTER_NAME", "");
    boolean ended =
        ENDINGS.contains(environment.getOrDefault("SLURM_JOB_MAIL_TYPE", ""))
            && id.matches("[1-9]\\d{0,9}");
    return new Notice(
        Printable.excerpt(subject, MAX_SUBJECT),
        recipients(arguments.subList(2, arguments.size()), log),
        cluster,
        Printable.excerpt(environment.getOrDefault("SLURM_JOB_USER", ""), MAX_SUBJECT),
        ended ? Optional.of(new JobId(id)) : Optional.empty(),
        wholeArray);
  }

  /** A mail of our own. */
  public static Notice to(List<String> recipients, String subject) {
    return new Notice(
        Printable.excerpt(subject, MAX_SUBJECT),
        recipients(recipients, Log.SILENT),
        "",
        "",
        Optional.empty(),
        false);
  }

  /** Whether sendmail and a header can take it only for one address. */
  public static boolean isAddress(String text) {
    return ADDRESS.matcher(text).matches();
  }

  public static Notice of(Json task) {
    return new Notice(
        task.at("subject").text().orElse(""),
        task.at("to").elements().stream().flatMap(to -> to.text().stream()).toList(),
        task.at("cluster").text().orElse(""),
        task.at("user").text().orElse(""),
        task.at("job").number().stream()
            .filter(id -> id >= 1 && id < 1e10)
            .mapToObj(id -> JobId.of((long) id))
            .findFirst(),
        task.at("array") == Json.Word.TRUE);
  }

  /** Job ids are reused, so while slurmdbd lags an id can still name a stranger's job. */
  public boolean mayConcern(String owner) {
    return user.isEmpty() || user.equals(owner);
  }

  public Json.Obj task() {
    return Json.object()
        .put("kind", KIND)
        .put("cluster", cluster)
        .put("user", user)
        .put("subject", subject)
        .build()
        .with("to", Json.array(recipients.stream().map(Json::of)))
        .with("job", job.<Json>map(id -> new Json.Num(id.text())).orElse(Json.Word.NULL))
        .with("array", Json.of(wholeArray));
  }

  private static List<String> recipients(List<String> words, Log log) {
    List<String> good = new ArrayList<>();
    for (String address : String.join(",", words).split("[,;]", -1)) {
      if (isAddress(address.strip())) {
        good.add(address.strip());
      } else if (!address.isBlank()) {
        log.warn("no mail goes to " + Printable.quoted(address) + ", which is not a plain address");
      }
    }
    if (good.isEmpty() || good.size() > MAX_RECIPIENTS) {
      throw new Failure(
          "a mail needs 1 to "
              + MAX_RECIPIENTS
              + " plain addresses, and this one has "
              + good.size());
    }
    return good;
  }
}
