import './App.css';
import { type ReactNode, useEffect } from 'react';
import { ChatPane } from '../chat/ChatPane';
import { Inspector } from '../inspector/Inspector';
import { Sidebar } from '../sessions/Sidebar';
import { toast } from '../ui/toast-store';
import { Toasts } from '../ui/Toasts';
import { Panes } from './Panes';
import { Toolbar } from './Toolbar';
import { useWindow } from './window-store';

export function App(): ReactNode {
  const warning = useWindow((snapshot) => snapshot.warning);
  useEffect(() => {
    if (warning) toast(warning.cause, `${warning.remedy} ${warning.details ?? ''}`);
  }, [warning]);
  return (
    <>
      <Panes sessions={<Sidebar />} inspector={<Inspector />}>
        <main className="middle">
          <Toolbar />
          <ChatPane />
        </main>
      </Panes>
      <Toasts />
    </>
  );
}
