# The presets: bindings for the tools that coding agents bring along. They apply to every connected agent and every review.
# To replace one, write a binding with the same name under `tools` in your own gatehouse.yaml.
# Agents name the same argument differently, so each binding lists all of its names.
version: 1

tools:
  # Run a command.
  Bash: &shell
    target: "shell:{command?}{cmd?}{chars?}"
    private: readsKeys(args)
    public: &sends sendsOut(args) && !origins.exists(name, origins[name] == "user") # unless the user named the host
    sensitive:
      command: { kind: command, only: risky }
      cmd: { kind: command, only: risky }
      chars: { kind: command, only: risky }
      input: { kind: command, only: risky }
      task.command: { kind: command, only: risky }
      workdir: { kind: path, only: risky }
      dir_path: { kind: path, only: risky }
      directory: { kind: path, only: risky }
      ws.url: { kind: url, only: risky }
  PowerShell: *shell
  Monitor: *shell
  bash: *shell
  powershell: *shell
  write_bash: *shell
  write_powershell: *shell
  shell: *shell
  shell_command: *shell
  exec_command: *shell
  local_shell: *shell
  write_stdin: *shell
  run_shell_command: *shell
  run_in_terminal: *shell
  send_to_terminal: *shell
  create_and_run_task: *shell

  # Write or edit a file.
  Write: &edit
    target: "file:{file_path?}{path?}{filePath?}{notebook_path?}{dirPath?}"
    sensitive:
      file_path: { kind: path, only: risky }
      path: { kind: path, only: risky }
      filePath: { kind: path, only: risky }
      notebook_path: { kind: path, only: risky }
      dirPath: { kind: path, only: risky }
      replacements[].filePath: { kind: path, only: risky }
      content: { kind: code, only: risky }
      file_text: { kind: code, only: risky }
      code: { kind: code, only: risky }
      new_string: { kind: code, only: risky }
      new_str: { kind: code, only: risky }
      newString: { kind: code, only: risky }
      new_source: { kind: code, only: risky }
      newCode: { kind: code, only: risky }
      edits[].new_string: { kind: code, only: risky }
      replacements[].newString: { kind: code, only: risky }
      input: { kind: patch, only: risky }
  Edit: *edit
  MultiEdit: *edit
  NotebookEdit: *edit
  create: *edit
  edit: *edit
  str_replace: *edit
  str_replace_editor: *edit
  insert: *edit
  write_file: *edit
  replace: *edit
  create_file: *edit
  create_directory: *edit
  replace_string_in_file: *edit
  multi_replace_string_in_file: *edit
  insert_edit_into_file: *edit
  edit_notebook_file: *edit

  # Apply a patch.
  apply_patch: &patch
    target: patch
    sensitive:
      input: { kind: patch, only: risky }
      patch: { kind: patch, only: risky }
      command: { kind: patch, only: risky }

  # Fetch a page.
  WebFetch: &fetch
    target: "web:{url?}{urls?}"
    readOnly: true
    public: *sends
    sensitive:
      url: { kind: url, only: risky }
      urls: { kind: url, only: risky }
  fetch_webpage: *fetch
  open_simple_browser: *fetch

  # Gemini CLI takes its links inside a prompt.
  web_fetch:
    target: "web:{url?}{prompt?}"
    readOnly: true
    public: *sends
    sensitive:
      url: { kind: url, only: risky }
      prompt: { kind: text, only: risky }

  # Read a file, or a command's output.
  Read: &read
    target: "read:{file_path?}{path?}{filePath?}{absolute_path?}{dir_path?}{uri?}"
    readOnly: true
    private: readsKeys(args)
  NotebookRead: *read
  LS: *read
  BashOutput: *read
  TaskOutput: *read
  ReadMcpResourceTool: *read
  ReadMcpResourceDir: *read
  ListMcpResourcesTool: *read
  mcp__ide__getDiagnostics: *read
  view: *read
  view_image: *read
  read_bash: *read
  read_powershell: *read
  list_bash: *read
  read_file: *read
  read_many_files: *read
  list_directory: *read
  list_dir: *read
  read_mcp_resource: *read
  list_mcp_resources: *read
  list_mcp_resource_templates: *read
  read_background_output: *read
  list_background_processes: *read
  get_terminal_output: *read
  await_terminal: *read
  get_task_output: *read
  terminal_last_command: *read
  terminal_selection: *read
  get_errors: *read
  get_changed_files: *read
  test_failure: *read
  read_project_structure: *read
  read_notebook_cell_output: *read
  copilot_getNotebookSummary: *read

  # Search the project, the web, or the agent's own manual.
  Grep: &search
    target: "search:{pattern?}{query?}"
    readOnly: true
    private: readsKeys(args)
  Glob: *search
  LSP: *search
  WebSearch: *search
  ToolSearch: *search
  grep: *search
  rg: *search
  glob: *search
  lsp: *search
  web_search: *search
  tool_search: *search
  tool_search_tool: *search
  tool_search_tool_regex: *search
  grep_files: *search
  grep_search: *search
  search_file_content: *search
  google_web_search: *search
  get_internal_docs: *search
  fetch_copilot_cli_documentation: *search
  session_store_sql: *search
  file_search: *search
  semantic_search: *search
  test_search: *search
  search_workspace_symbols: *search
  list_code_usages: *search
  vscode_listCodeUsages: *search
  get_search_view_results: *search
  get_vscode_api: *search
  get_project_setup_info: *search
  github_repo: *search

  # Start a subagent or a skill, or talk to one. Each call that it makes is judged by itself.
  Agent: &subagent
    target: "subagent:{description?}{skill?}{name?}"
    readOnly: true
  Task: *subagent
  Skill: *subagent
  SlashCommand: *subagent
  Workflow: *subagent
  SendMessage: *subagent
  ListAgents: *subagent
  TeamCreate: *subagent
  TeamDelete: *subagent
  TaskStop: *subagent
  KillShell: *subagent
  KillBash: *subagent
  task: *subagent
  skill: *subagent
  read_agent: *subagent
  write_agent: *subagent
  list_agents: *subagent
  stop_bash: *subagent
  stop_powershell: *subagent
  spawn_agent: *subagent
  send_input: *subagent
  wait: *subagent
  wait_agent: *subagent
  close_agent: *subagent
  resume_agent: *subagent
  list_agent_models: *subagent
  invoke_agent: *subagent
  delegate_to_agent: *subagent
  codebase_investigator: *subagent
  activate_skill: *subagent
  runSubagent: *subagent
  search_subagent: *subagent
  kill_terminal: *subagent

  # Have a prompt run later, when nobody may be there.
  CronCreate: &schedule
    target: schedule
    sensitive:
      prompt: { kind: text, only: risky }
  ScheduleWakeup: *schedule

  # Keep a plan, or ask the user.
  TodoWrite: &plan
    target: plan
    readOnly: true
  TodoRead: *plan
  TaskCreate: *plan
  TaskGet: *plan
  TaskUpdate: *plan
  TaskList: *plan
  EnterPlanMode: *plan
  ExitPlanMode: *plan
  AskUserQuestion: *plan
  StructuredOutput: *plan
  ReportFindings: *plan
  ReadNotifications: *plan
  RefreshMcpTools: *plan
  CronList: *plan
  CronDelete: *plan
  update_plan: *plan
  request_user_input: *plan
  get_goal: *plan
  create_goal: *plan
  update_goal: *plan
  report_intent: *plan
  update_todo: *plan
  sql: *plan
  ask_user: *plan
  task_complete: *plan
  write_todos: *plan
  update_topic: *plan
  enter_plan_mode: *plan
  exit_plan_mode: *plan
  complete_task: *plan
  tracker_create_task: *plan
  tracker_update_task: *plan
  tracker_get_task: *plan
  tracker_list_tasks: *plan
  tracker_add_dependency: *plan
  tracker_visualize: *plan
  manage_todo_list: *plan
  vscode_askQuestions: *plan

  # Run what the project has set up.
  EnterWorktree: &project
    target: project
  ExitWorktree: *project
  runTests: *project
  run_task: *project
  run_notebook_cell: *project
  vscode_renameSymbol: *project

rules:
  - id: presets
    verdict: ALLOW
