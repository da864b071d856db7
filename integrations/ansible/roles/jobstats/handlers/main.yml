# try-restart leaves a stopped service stopped. The worker and the timers' commands read the configuration by themselves.
- name: Restart the services  # noqa command-instead-of-module
  ansible.builtin.command: systemctl try-restart jobstats-web.service jobstats-ingest.service jobstats-metrics*
  changed_when: true
  when: jobstats_package == 'jobstats' and ansible_facts.service_mgr == 'systemd'

- name: Restart jobstats-node  # noqa command-instead-of-module
  ansible.builtin.command: systemctl try-restart jobstats-node.service
  changed_when: true
  when: jobstats_compute | bool and ansible_facts.service_mgr == 'systemd'
