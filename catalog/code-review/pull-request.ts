import { type Facts, MAX_FILES } from './facts.ts';
import { type GitHub, ownerAndRepo } from './github.ts';
import { isSensitive } from './sensitive-paths.ts';

/** Half of what a request's facts may hold. */
const MAX_PATHS_BYTES = 50_000;

export interface ChangedFile {
  readonly filename: string;
  readonly previous_filename?: string;
  readonly status: string;
  readonly sha: string | null;
  /** Absent for a binary file or a very large change. */
  readonly patch?: string;
}

export interface PullRequest {
  readonly title: string;
  readonly body: string | null;
  readonly state: string;
  readonly updated_at: string;
  readonly user: { readonly login: string };
  readonly head: { readonly sha: string };
  readonly changed_files: number;
}

type Address = Pick<Facts, 'repository' | 'number'>;

export async function fetchPullRequest(github: GitHub, { repository, number }: Address): Promise<PullRequest> {
  const where = { ...ownerAndRepo(repository), pull_number: number };
  return (await github.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', where)).data;
}

/** GitHub's lasting answer for a diff that is too large to list. */
const TOO_LARGE = 422;

/** The first `MAX_FILES` changed files, or as many as GitHub will list. */
export async function fetchFiles(github: GitHub, { repository, number }: Address): Promise<ChangedFile[]> {
  const where = { ...ownerAndRepo(repository), pull_number: number, per_page: 100 };
  const files: ChangedFile[] = [];
  try {
    for await (const { data } of github.paginate.iterator(
      'GET /repos/{owner}/{repo}/pulls/{pull_number}/files',
      where,
    )) {
      files.push(...data);
      if (files.length >= MAX_FILES) break;
    }
  } catch (error) {
    if ((error as { status?: number }).status !== TOO_LARGE) throw error;
  }
  return files;
}

/** What the policy may rely on. A renamed file counts under both its names. */
export function judgeFiles(pull: PullRequest, files: readonly ChangedFile[]): Pick<Facts, 'paths' | 'fileList'> {
  const all = files.flatMap(({ filename, previous_filename }) => [filename, previous_filename ?? []].flat());
  let bytes = 0;
  const paths = all.filter((path) => {
    bytes += Buffer.byteLength(JSON.stringify(path)) + 1;
    return bytes <= MAX_PATHS_BYTES;
  });
  if (all.some(isSensitive)) return { paths, fileList: 'sensitive' };
  const listed = new Set(files.map(({ filename }) => filename)).size;
  const isWhole = listed > 0 && listed === pull.changed_files && paths.length === all.length;
  return { paths, fileList: isWhole ? 'ordinary' : 'incomplete' };
}
