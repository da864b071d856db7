/** Slurm's MailProg: it spools each mail, and the worker adds the job's report and sends it. */
@NullMarked
package jobstats.cli.mail;

import org.jspecify.annotations.NullMarked;
