package jobstats.cli.web;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;

/** {@code jobstats web}: a sign-in link, or API keys. */
public final class WebCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Print a link that signs you in to the job explorer.",
            "The link works once, and for a few minutes.")
        .words("ID", "0..1", "The job to open. By default, the list of your jobs.")
        .cluster()
        .flag("Print a new key for the JSON API instead.", "--api-key")
        .flag("List your API keys.", "--keys")
        .option("KEY", "Revoke an API key, named by its first 8 characters, or all.", "--revoke")
        .examples("jobstats web 4711", "jobstats web --api-key");
  }

  @Override
  public boolean run(Options options, Site site) {
    Optional<String> job =
        options.words().stream().findFirst().map(id -> WrongUse.unless(() -> new JobId(id)).text());
    if (Stream.of("--api-key", "--keys", "--revoke").filter(options::has).count()
            + (job.isPresent() ? 1 : 0)
        > 1) {
      throw new WrongUse("give only one of a job id, --api-key, --keys and --revoke");
    }
    Optional<String> revoked = options.value("--revoke").map(WebCommand::keyId);
    WebClient server = new WebClient(site.config());
    if (options.has("--api-key")) {
      Json made = server.post("/api/v1/keys");
      site.out().println(text(made, "key"));
      site.out().flush();
      String user = text(made, "user");
      site.log()
          .info(
              "this key is shown only now. Use it as the password of " + user + " in HTTP Basic.");
    } else if (options.has("--keys")) {
      for (Json key : server.get("/api/v1/keys").elements()) {
        site.out().println(text(key, "id") + "  " + text(key, "created"));
      }
    } else if (revoked.isPresent()) {
      Json answer = server.post("/api/v1/keys/" + revoked.get() + "/revoke");
      site.log()
          .info("revoked " + Figures.count((long) answer.at("revoked").number().orElse(0), "key"));
    } else {
      String target =
          WebClient.target("/links", Map.of("job", job, "cluster", site.cluster(options)));
      site.out().println(text(server.post(target), "url"));
    }
    return true;
  }

  /** Of a whole key, only the start goes into an address that a proxy may log. */
  private static String keyId(String typed) {
    if (!typed.matches("all|[0-9a-f]{8,64}")) {
      throw new WrongUse(
          "--revoke takes the first 8 characters of a key, or all. List yours with jobstats web"
              + " --keys.");
    }
    return typed.substring(0, Math.min(8, typed.length()));
  }

  private static String text(Json answer, String key) {
    return Printable.of(
        answer
            .at(key)
            .text()
            .orElseThrow(
                () -> new Failure("the server's answer has no " + key + ". Check server.url.")));
  }
}
