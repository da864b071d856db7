- name: Write the exporter's options
  vars:
    jobstats_options: "{{ (['--allow', jobstats_node_allow | join(',')] if jobstats_node_allow else []) + jobstats_node_options }}"
    jobstats_options_header: "# Written by Ansible. Change jobstats_node_allow or jobstats_node_options, not this file."
  block:
    - name: Refuse options that systemd would split or expand
      ansible.builtin.assert:
        that:
          - jobstats_node_allow is not string and jobstats_node_options is not string
          - jobstats_options | map('string') | reject('match', '[][\\w.,:/=@+-]+\\Z') | list | length == 0
        fail_msg: jobstats_node_allow and jobstats_node_options must be lists of words without spaces, quotes or $.
        quiet: true

    - name: Read the options that it has
      ansible.builtin.slurp:
        src: /etc/default/jobstats-node
      register: jobstats_own_options
      failed_when: false

    # Without a password or an --allow that the site has set by hand, more hosts could read the jobs.
    - name: Refuse to drop the site's own options
      vars:
        jobstats_text: "{{ jobstats_own_options.content | default('') | b64decode }}"
        jobstats_dropped: >-
          {{ jobstats_text | regex_findall('(?m)^\s*OPTIONS=.*') | join(' ') | regex_findall('--[\w-]+')
          | difference(jobstats_options | join(' ') | regex_findall('--[\w-]+')) }}
      ansible.builtin.assert:
        that: jobstats_text.startswith(jobstats_options_header) or jobstats_dropped | length == 0
        fail_msg: >-
          /etc/default/jobstats-node has {{ jobstats_dropped | join(', ') }}, which jobstats_node_allow and
          jobstats_node_options lack. Copy them there, or take them out of the file.
        quiet: true

    - name: Write /etc/default/jobstats-node
      ansible.builtin.copy:
        dest: /etc/default/jobstats-node
        content: |
          {{ jobstats_options_header }}
          OPTIONS="{{ jobstats_options | join(' ') }}"
        owner: root
        group: root
        mode: "0644"
        backup: true
      notify: Restart jobstats-node
