package jobstats.cli.usage;

import java.util.List;
import java.util.function.Function;
import jobstats.cli.check.Controller;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.report.ReportStyle;
import jobstats.cli.report.Reports;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.insight.digest.Digest;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.notes.Note;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.AccountingUsage;
import jobstats.insight.usage.UsageFact;

/** {@code jobstats digest}: the week's mails on waste and usage. */
public final class DigestCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Mail each user who wasted too much their worst jobs, and each account's managers its"
                + " report. jobstats-digest.timer runs this every week.")
        .flag("Print the mails that are due, and change nothing.", "--dry-run")
        .cluster();
  }

  @Override
  public boolean run(Options options, Site site) {
    if (!site.config().root().get("digest").isWritten()) {
      throw new Failure(
          "the digest is off, as " + site.config().where() + " has no digest section.");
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
            site.clock().instant());
    new AccountingUsage(
            site.jobs(site.cluster(options)),
            site.assessmentsWithEnergy(),
            site.diagnoses(site.cluster(options)))
        .read(JobScope.ALL, digest.period(), digest::add, _ -> {});

    Reports reports = new Reports(site, site.cluster(options), ReportStyle.plain());
    Function<UsageFact, List<Note>> advice =
        job -> reports.notes(new JobId(job.label()), job.start());
    if (!options.has("--dry-run")) {
      return digest.send(advice, letter -> letter.send(mail, site.clock().instant()), site.log());
    }
    digest.preview(
        advice,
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
