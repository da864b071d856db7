package jobstats.cli.usage;

import java.time.Instant;
import jobstats.cli.check.Controller;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Failure;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.digest.Digest;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;

/** {@code jobstats digest}: the week's mails on waste and usage. */
public final class DigestCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Send the weekly mails. A user who wasted too much gets a list of the most wasteful"
                + " jobs, and an account's managers get its usage report. jobstats-digest.timer"
                + " runs this every week.")
        .flag("Print the mails that are due, and change nothing.", "--dry-run")
        .cluster();
  }

  @Override
  public boolean run(Options options, Site site) {
    boolean trial = options.has("--dry-run") && site.config().mayBeTrial();
    if (!trial && !site.config().root().get("digest").isWritten()) {
      throw new Failure(
          "the digest is off, as "
              + site.config().where()
              + " has no digest section. Add one, such as `digest: {admins: [root]}`.");
    }
    site.requireAllJobs("the digest");
    MailConfig mail = MailConfig.of(site.config());
    String cluster = Controller.clusterOf(options, site);
    Digest digest =
        new Digest(
            site.config(),
            cluster,
            AccountManagers.of(site.config())
                .with(site.slurm(), () -> AccountTree.ask(site.slurm())),
            new SacctDigestSource(site, site.cluster(options)),
            site.log());
    Instant now = site.clock().instant();
    if (!options.has("--dry-run")) {
      return digest.send(now, letter -> letter.send(mail, site.clock().instant()));
    }
    if (trial) {
      site.log().info(CountedUse.noteOn("jobs without a summary"));
    }
    digest.preview(
        now,
        letter ->
            site.out()
                .printf(
                    "To: %s%nSubject: %s%n%n%s%n",
                    String.join(", ", letter.recipients(mail)),
                    letter.notice().subject(),
                    letter.report().orElse("")));
    return true;
  }
}
