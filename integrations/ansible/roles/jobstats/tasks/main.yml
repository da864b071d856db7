- name: Refuse a system that has no package
  ansible.builtin.assert:
    that: ansible_facts.os_family in jobstats_formats
    fail_msg: This role serves the Debian and RHEL families, and not {{ ansible_facts.os_family }}.
    quiet: true

- name: Install the package
  ansible.builtin.import_tasks: package.yml

- name: Set the host up, which check mode can try only once it has the package
  when: not ansible_check_mode or jobstats_installed.stdout is match('installed ')
  block:
    - name: Write the secrets
      ansible.builtin.copy:
        dest: /etc/jobstats/{{ item.name }}
        content: "{{ item.content }}"
        owner: "{{ item.owner | default('root') }}"
        group: root
        mode: "{{ item.mode | default('0600') }}"
      loop: "{{ jobstats_secrets }}"
      no_log: true
      diff: false
      notify:
        - Restart the services
        - Restart jobstats-node

    - name: Write the configuration
      ansible.builtin.import_tasks: config.yml

    - name: Configure the exporter
      ansible.builtin.import_tasks: exporter.yml
      when: jobstats_compute | bool

    - name: Install the font for the explorer's plots
      ansible.builtin.package:
        name: "{{ jobstats_format.fonts }}"
      when: jobstats_explorer | bool

    - name: Apply the changes so far
      ansible.builtin.meta: flush_handlers

    - name: Start the exporter and the explorer, for setup to find
      ansible.builtin.systemd:
        name: "{{ item }}"
        enabled: true
        state: started
      loop: "{{ (['jobstats-node'] if jobstats_compute | bool else []) + (['jobstats-web'] if jobstats_explorer | bool else []) }}"

    # From Slurm 23.02, a controller does not start unless it can run the epilog that slurm.conf names.
    - name: Set the backup controllers up
      ansible.builtin.include_tasks: setup.yml
      when: jobstats_setup | bool and jobstats_controller | bool and inventory_hostname != jobstats_primary

    - name: Set the primary controller up
      ansible.builtin.include_tasks: setup.yml
      when: jobstats_setup | bool and jobstats_controller | bool and inventory_hostname == jobstats_primary

    - name: Pass on what setup found
      ansible.builtin.include_tasks: config.yml
      when: jobstats_setup_ran | default(false) or hostvars[jobstats_primary].jobstats_setup_ran | default(false)

    - name: Apply the remaining changes
      ansible.builtin.meta: flush_handlers

    - name: Start the site's other units
      ansible.builtin.systemd:
        name: "{{ item }}"
        enabled: true
        state: started
      loop: "{{ jobstats_units }}"

    - name: Run jobstats check
      ansible.builtin.command: jobstats check
      changed_when: false
      when: jobstats_check | bool and jobstats_controller | bool
