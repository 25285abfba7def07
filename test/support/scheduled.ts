import { expect, type Window } from './app.ts';

/** The Hermes dialog's Scheduled page. */
export class ScheduledPage {
  constructor(private readonly app: Window) {}

  get panel() {
    return this.app.dialog.getByRole('tabpanel', { name: 'Scheduled' });
  }

  async open() {
    await this.app.main.first().waitFor();
    await this.app.menu('scheduled');
    await expect(this.button('New job')).toBeVisible();
  }

  async close() {
    await this.app.page.keyboard.press('Escape');
    await expect(this.app.dialog).toBeHidden();
  }

  job(name: string) {
    return this.panel.getByRole('group', { name, exact: true });
  }

  button(name: string) {
    return this.panel.getByRole('button', { name, exact: true });
  }

  field(name: string) {
    return this.panel.getByRole('textbox', { name, exact: true });
  }

  press(job: string, name: string) {
    return this.job(job).getByRole('button', { name, exact: true }).click();
  }

  async submit(fields: Record<string, string>) {
    for (const [name, value] of Object.entries(fields)) await this.field(name).fill(value);
    await this.field('Schedule').press('Enter');
  }

  async create(Name: string, Schedule: string, Prompt: string) {
    await this.button('New job').click();
    await this.submit({ Name, Schedule, Prompt });
    await expect(this.job(Name)).toBeVisible();
    await expect(this.field('Name')).toBeHidden();
  }
}
