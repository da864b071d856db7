# An example. docs/ansible.md describes every variable.
all:
  vars:
    jobstats_package_dir: packages
    jobstats_config:
      server:
        listen: 0.0.0.0:8490
        url: https://login1.example.org:8490
        tls: {cert_file: /etc/jobstats/web.crt, key_file: /etc/jobstats/web.key}
        database_option_file: /etc/jobstats/web-db.cnf
  children:
    slurm_controllers:
      hosts:
        head1:  # the primary comes first
        head2:
    slurm_compute:
      hosts:
        node[001:500]:
    slurm_login:
      hosts:
        login[1:2]:
    jobstats_explorer:
      hosts:
        login1:
      vars:
        jobstats_secrets:
          - {name: web.crt, owner: jobstats-web, content: "{{ vault_web_certificate }}"}
          - {name: web.key, owner: jobstats-web, content: "{{ vault_web_key }}"}
          - name: web-db.cnf
            owner: jobstats-web
            content: |
              [client]
              host=head1
              user=jobstats_web
              password={{ vault_web_database_password }}
