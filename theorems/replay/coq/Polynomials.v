(* Polynomials whose unknowns are terms, and a normal form that keeps the value of a term.

   It knows the laws of a ring, that sums are linear, and that delta, min and max are symmetric.
   What else the kernel's normal form does is in Conversions.v. *)

From Coq Require Import Lia Lra.
From LearningTheorems Require Export Terms.

(* Both are sorted, though no proof needs that. *)
Definition monomial := list (term * positive).
Definition polynomial := list (monomial * Q).

Fixpoint compare_monomials (m n : monomial) :=
  match m, n with
  | [], [] => Eq | [], _ => Gt | _, [] => Lt
  | (a, j) :: m, (b, k) :: n => compare a b or_else Pos.compare k j or_else compare_monomials m n
  end.

Fixpoint merge (m : monomial) : monomial -> monomial :=
  match m with
  | [] => fun n => n
  | (a, j) :: m' =>
    fix with_m n :=
      match n with
      | [] => m
      | (b, k) :: n' =>
        match compare a b with
        | Lt => (a, j) :: merge m' n
        | Eq => (a, j + k)%positive :: merge m' n'
        | Gt => (b, k) :: with_m n'
        end
      end
  end.

Definition is_zero (c : Q) := match Qnum c with Z0 => true | _ => false end.

Fixpoint plus (p : polynomial) : polynomial -> polynomial :=
  match p with
  | [] => fun q => q
  | (m, c) :: p' =>
    fix with_p q :=
      match q with
      | [] => p
      | (n, d) :: q' =>
        match compare_monomials m n with
        | Lt => (m, c) :: plus p' q
        | Eq => let e := Qred (c + d) in if is_zero e then plus p' q' else (m, e) :: plus p' q'
        | Gt => (n, d) :: with_p q'
        end
      end
  end.

(* Adding in pairs keeps the cost of a long sum near that of sorting. *)
Fixpoint in_pairs (ps : list polynomial) :=
  match ps with p :: q :: rest => plus p q :: in_pairs rest | _ => ps end.

Definition total (ps : list polynomial) :=
  fold_right plus [] (Nat.iter (Nat.log2 (length ps)) in_pairs ps).

Definition constant (c : Q) : polynomial := if is_zero c then [] else [([], Qred c)].
Definition atom t : polynomial := [([(t, 1%positive)], 1%Q)].

Definition scaled (part : monomial * Q) : polynomial -> polynomial :=
  map (fun '(n, d) => (merge (fst part) n, Qred (snd part * d))).

Definition times (p q : polynomial) := total (map (fun part => scaled part q) p).

Definition constant_of (p : polynomial) : option Q :=
  match p with [] => Some 0%Q | [([], c)] => Some c | _ => None end.

Definition of_monomial (m : monomial) :=
  fold_right (fun '(a, k) => mul (binary Pow a (int (Zpos k)))) (int 1) m.

Definition of_polynomial (p : polynomial) :=
  match p with
  | [([(a, 1%positive)], 1%Q)] => a
  | _ => fold_right (fun '(m, c) => add (mul (number c) (of_monomial m))) (int 0) p
  end.

Definition opaque f (ps : list polynomial) := atom (App f (map of_polynomial ps)).

Definition inverse p :=
  match constant_of p with Some c => constant (/ c) | None => opaque (Op Inv) [p] end.

Definition raised (p e : polynomial) :=
  match constant_of e, p with
  | Some (0 # 1), _ => constant 1
  | Some (Zpos k # 1), [(m, 1%Q)] => [(map (fun '(a, j) => (a, j * k)%positive) m, 1%Q)]
  | Some (Zpos k # 1), _ =>
    if (k <=? 1000)%positive then Pos.iter (times p) (constant 1) k else opaque (Op Pow) [p; e]
  | _, _ => opaque (Op Pow) [p; e]
  end.

Definition symmetric f a b :=
  atom (match compare a b with Gt => binary f b a | _ => binary f a b end).

(* The factors without the innermost index, as they are written outside its sum; and the others. *)
Fixpoint separate (m : monomial) : monomial * monomial :=
  match m with
  | [] => ([], [])
  | (a, k) :: m =>
    let (fixed, varying) := separate m in
    let outside := rename pred a in
    if same (rename S outside) a then ((outside, k) :: fixed, varying)
    else (fixed, (a, k) :: varying)
  end.

Definition summed lower upper (p : polynomial) :=
  total (map (fun '(m, c) =>
    let (fixed, varying) := separate m in
    scaled (fixed, c) (atom (Big Sigma (of_monomial varying) lower upper))) p).

Fixpoint normal t : polynomial :=
  let tidy u := of_polynomial (normal u) in
  match t with
  | Bound _ => atom t
  | App (Number c) _ => constant c
  | App (Op Add) [a; b] => plus (normal a) (normal b)
  | App (Op Mul) [a; b] => times (normal a) (normal b)
  | App (Op Div) [a; b] => times (normal a) (inverse (normal b))
  | App (Op Inv) [a] => inverse (normal a)
  | App (Op Pow) [a; b] => raised (normal a) (normal b)
  | App (Op ((Delta | Min | Max) as f)) [a; b] => symmetric f (tidy a) (tidy b)
  | App f args => opaque f (map normal args)
  | Big Sigma body lower upper => summed (tidy lower) (tidy upper) (normal body)
  | Big Pi body lower upper => atom (Big Pi (tidy body) (tidy lower) (tidy upper))
  end.

(* Only the arithmetic on the outside of a term. What lies beneath is left to [leaf]. *)
Fixpoint outline (leaf : term -> polynomial) t : polynomial :=
  match t with
  | App (Number c) _ => constant c
  | App (Op Add) [a; b] => plus (outline leaf a) (outline leaf b)
  | App (Op Mul) [a; b] => times (outline leaf a) (outline leaf b)
  | App (Op Div) [a; App (Number c) _] => times (outline leaf a) (inverse (constant c))
  | App (Op Div) [a; b] => times (outline leaf a) (leaf (unary Inv b))
  | App (Op Pow) [a; App (Number (Zpos k # 1)) _] =>
    if (k <=? 1000)%positive then raised (outline leaf a) (constant (Zpos k # 1)) else leaf t
  | _ => leaf t
  end.

(* Clearing a denominator *)

(* The monomial divided by the atom, if it holds it. *)
Fixpoint divided u (m : monomial) : option monomial :=
  match m with
  | [] => None
  | (a, k) :: m =>
    if same a u then Some (if (k =? 1)%positive then m else (a, Pos.pred k) :: m)
    else option_map (cons (a, k)) (divided u m)
  end.

(* For q u = 1: q p, with one u fewer in each monomial that has any. *)
Definition cleared_once u q (p : polynomial) :=
  total (map (fun '(m, c) =>
    match divided u m with Some n => [(n, c)] | None => scaled (m, c) q end) p).

Definition degree u (p : polynomial) : N :=
  fold_right N.max 0%N
    (flat_map (fun '(m, _) => map (fun '(a, k) => if same a u then Npos k else 0%N) m) p).

Definition cleared u q p := N.iter (degree u p) (cleared_once u q) p.

Section Values.
  Variable v : valuation.

  Definition monomial_value s (m : monomial) :=
    fold_right (fun '(a, k) => Rmult (eval v s a ^ Pos.to_nat k)) 1 m.

  Definition value s (p : polynomial) :=
    fold_right (fun '(m, c) => Rplus (Q2R c * monomial_value s m)) 0 p.

  Lemma Q2R_reduced c : Q2R (Qred c) = Q2R c.
  Proof. apply Qeq_eqR, Qred_correct. Qed.

  Lemma Q2R_integer (k : Z) : Q2R (k # 1) = k.
  Proof. now rewrite <- rational_Q2R. Qed.

  Lemma is_zero_sound c : is_zero c = true -> Q2R c = 0.
  Proof. destruct c as [[] d]; try easy. unfold Q2R. simpl. lra. Qed.

  Lemma compare_monomials_equal m : forall n, compare_monomials m n = Eq -> m = n.
  Proof.
    induction m as [|[] m IH]; intros [|[]]; try easy.
    now intros [->%compare_equal [->%Pos.compare_eq ->%IH]%both_equal]%both_equal.
  Qed.

  Lemma value_merge s m :
    forall n, monomial_value s (merge m n) = monomial_value s m * monomial_value s n.
  Proof.
    induction m as [|[a j] m IHm]; [intros; simpl; ring|].
    induction n as [|[b k] n IHn]; simpl in *; [ring|].
    destruct (compare a b) eqn:order; simpl; rewrite ?IHm, ?IHn; simpl; try ring.
    apply compare_equal in order as ->. rewrite Pos2Nat.inj_add, pow_add. ring.
  Qed.

  Lemma value_first s m c p : value s ((m, c) :: p) = Q2R c * monomial_value s m + value s p.
  Proof. easy. Qed.

  Lemma value_plus s p : forall q, value s (plus p q) = value s p + value s q.
  Proof.
    induction p as [|[m c] p IHp]; [intros; simpl; ring|].
    induction q as [|[n d] q IHq]; [simpl; ring|].
    cbn [plus] in *. destruct (compare_monomials m n) eqn:order.
    - apply compare_monomials_equal in order as ->.
      pose proof (Q2R_reduced (c + d)) as sum. rewrite Q2R_plus in sum.
      destruct (is_zero _) eqn:zero; rewrite !value_first, IHp.
      + apply is_zero_sound in zero. nra.
      + rewrite sum. ring.
    - rewrite !value_first, IHp, value_first. ring.
    - rewrite value_first, IHq, !value_first. ring.
  Qed.

  Definition values s (ps : list polynomial) := fold_right (fun p => Rplus (value s p)) 0 ps.

  Lemma values_in_pairs s : forall ps, values s (in_pairs ps) = values s ps.
  Proof. fix IH 1. intros [|p [|q ps]]; try reflexivity. simpl. rewrite IH, value_plus. ring. Qed.

  Lemma value_total s ps : value s (total ps) = values s ps.
  Proof.
    assert (one_by_one : forall ps, value s (fold_right plus [] ps) = values s ps).
    { intros qs. induction qs; simpl; rewrite ?value_plus; congruence. }
    unfold total. rewrite one_by_one. induction (Nat.log2 _); simpl; now rewrite ?values_in_pairs.
  Qed.

  Lemma value_constant s c : value s (constant c) = Q2R c.
  Proof.
    unfold constant. destruct (is_zero c) eqn:zero; [now rewrite is_zero_sound|].
    cbn -[Qred]. rewrite Q2R_reduced. ring.
  Qed.

  Lemma value_atom s t : value s (atom t) = eval v s t.
  Proof. simpl. rewrite Q2R_integer. ring. Qed.

  Lemma value_scaled s m c q : value s (scaled (m, c) q) = Q2R c * monomial_value s m * value s q.
  Proof.
    induction q as [|[n d] q IH]; [simpl; ring|].
    change (Q2R (Qred (c * d)) * monomial_value s (merge m n) + value s (scaled (m, c) q)
            = Q2R c * monomial_value s m * (Q2R d * monomial_value s n + value s q)).
    rewrite IH, value_merge, Q2R_reduced, Q2R_mult. ring.
  Qed.

  Lemma value_times s p q : value s (times p q) = value s p * value s q.
  Proof.
    unfold times. rewrite value_total.
    induction p as [|[m c] p IH]; simpl; rewrite ?value_scaled, ?IH; ring.
  Qed.

  Lemma constant_of_sound s p c : constant_of p = Some c -> value s p = Q2R c.
  Proof.
    unfold constant_of. shapes; try easy; intros [= <-]; simpl; rewrite ?Q2R_integer; ring.
  Qed.

  Lemma eval_of_monomial s m : eval v s (of_monomial m) = monomial_value s m.
  Proof. induction m as [|[a k] m IH]; [easy|]. simpl. now rewrite IH, power_integer. Qed.

  Lemma eval_of_polynomial s p : eval v s (of_polynomial p) = value s p.
  Proof.
    assert (plain : eval v s
      (fold_right (fun '(m, c) => add (mul (number c) (of_monomial m))) (int 0) p) = value s p).
    { induction p as [|[m c] p IH]; [easy|].
      simpl. now rewrite IH, eval_of_monomial, rational_Q2R. }
    destruct p as [|[[|[a []] []] [[|[]|] []]] []]; try exact plain. symmetry. apply value_atom.
  Qed.

  Lemma value_opaque s f ps : value s (opaque f ps) = meaning v f (map (value s) ps).
  Proof.
    unfold opaque. rewrite value_atom. simpl. f_equal. rewrite map_map.
    apply map_ext, eval_of_polynomial.
  Qed.

  Lemma value_inverse s p : value s (inverse p) = / value s p.
  Proof.
    unfold inverse. destruct (constant_of p) as [c|] eqn:known; [|apply value_opaque].
    rewrite value_constant, (constant_of_sound s p c known). destruct (Qeq_dec c 0) as [zero|].
    - rewrite (Qeq_eqR (/ c) 0), (Qeq_eqR c 0), Q2R_integer, Rinv_0; now rewrite ?zero.
    - now apply Q2R_inv.
  Qed.

  Lemma value_raised s p e : value s (raised p e) = power (value s p) (value s e).
  Proof.
    pose proof (value_opaque s (Op Pow) [p; e]) as unknown. unfold raised.
    destruct (constant_of e) as [[[|k|k] []]|] eqn:known; try exact unknown.
    all: cbn [map meaning] in unknown; revert unknown.
    all: rewrite (constant_of_sound s e _ known), Q2R_integer, power_integer; intros unknown.
    { now rewrite value_constant, Q2R_integer. }
    assert (general : value s (if (k <=? 1000)%positive then Pos.iter (times p) (constant 1) k
                               else opaque (Op Pow) [p; e]) = value s p ^ Pos.to_nat k).
    { destruct (_ <=? _)%positive; [|easy]. rewrite Pos2Nat.inj_iter. clear.
      induction (Pos.to_nat k) as [|n IH]; cbn [nat_rect pow].
      - now rewrite value_constant, Q2R_integer.
      - now rewrite value_times, IH. }
    destruct p as [|[m [[|[]|] []]] []]; try exact general. clear. simpl.
    rewrite Q2R_integer, !Rmult_1_l, !Rplus_0_r. induction m as [|[a j] m IH]; simpl.
    - now rewrite pow1.
    - now rewrite IH, Rpow_mult_distr, Pos2Nat.inj_mul, pow_mult.
  Qed.

  Lemma value_symmetric s f a b :
    In f [Delta; Min; Max] -> value s (symmetric f a b) = eval v s (binary f a b).
  Proof.
    unfold symmetric. rewrite value_atom. destruct (compare a b); try easy.
    intros [<-|[<-|[<-|[]]]]; simpl; by_cases.
  Qed.

  Lemma value_separate s x m :
    monomial_value (push x s) m
    = monomial_value s (fst (separate m)) * monomial_value (push x s) (snd (separate m)).
  Proof.
    induction m as [|[a k] m IH]; simpl; [ring|]. rewrite IH. destruct (separate m).
    destruct (same _ a) eqn:fixed; simpl; [|ring].
    apply same_equal in fixed. rewrite <- fixed at 1. rewrite eval_lifted. ring.
  Qed.

  Lemma value_summed s lower upper p :
    value s (summed lower upper p)
    = Sum (fun i => value (push (IZR i) s) p) (eval v s lower) (eval v s upper).
  Proof.
    unfold summed. rewrite value_total. induction p as [|[m c] p IH]; [symmetry; apply sum_zero|].
    etransitivity; [|symmetry; apply sum_plus]. cbn [map values fold_right]. f_equal; [|exact IH].
    pose proof (fun x => value_separate s x m) as apart. destruct (separate m).
    rewrite value_scaled, value_atom. simpl in *. rewrite <- sum_scale. apply over_same.
    intros. rewrite apart, eval_of_monomial. ring.
  Qed.

  Theorem value_normal t : forall s, value s (normal t) = eval v s t.
  Proof.
    induction t as [|f args IH|kind ? ? ? IH IHl IHu] using term_induction; intros s.
    - apply value_atom.
    - assert (other : value s (opaque f (map normal args)) = eval v s (App f args)).
      { rewrite value_opaque, map_map. simpl. f_equal. apply map_ext_in. auto. }
      destruct f as [c| | |f]; try exact other.
      { simpl. now rewrite value_constant, rational_Q2R. }
      destruct f; try exact other; destruct args as [|a [|b []]]; try exact other; clear other.
      all: cbn [normal]; rewrite ?value_plus, ?value_times, ?value_inverse, ?value_raised.
      all: try (rewrite value_symmetric by (simpl; auto); simpl; rewrite !eval_of_polynomial).
      all: rewrite !IH by (simpl; auto); reflexivity.
    - destruct kind; cbn [normal].
      + rewrite value_summed, !eval_of_polynomial, IHl, IHu. apply over_same. auto.
      + rewrite value_atom. simpl. rewrite !eval_of_polynomial, IHl, IHu. apply over_same.
        intros. now rewrite eval_of_polynomial.
  Qed.

  Lemma value_outline s leaf :
    (forall t, value s (leaf t) = eval v s t) -> forall t, value s (outline leaf t) = eval v s t.
  Proof.
    intros leaves. induction t as [|f args IH|] using term_induction; try apply leaves.
    cbn [outline]. shapes; try destruct (_ <=? _)%positive; try apply leaves.
    all: rewrite ?value_plus, ?value_times, ?value_inverse, ?value_raised, ?value_constant.
    all: now rewrite <- ?rational_Q2R, ?leaves, ?IH by (simpl; auto).
  Qed.

  Lemma value_divided s u m :
    forall n, divided u m = Some n -> monomial_value s m = eval v s u * monomial_value s n.
  Proof.
    induction m as [|[a k] m IH]; [easy|]. intros n. cbn [divided]. destruct (same a u) eqn:found.
    - apply same_equal in found as ->. destruct (Pos.eqb_spec k 1) as [->|]; intros [= <-]; simpl.
      + ring.
      + replace (Pos.to_nat k) with (S (Pos.to_nat (Pos.pred k))) by lia. simpl. ring.
    - destruct (divided u m); [|easy]. intros [= <-]. simpl. rewrite (IH _ eq_refl). ring.
  Qed.

  Lemma cleared_zero s u q p :
    value s q * eval v s u = 1 -> value s (cleared u q p) = 0 -> value s p = 0.
  Proof.
    intros one. assert (once : forall p, value s (cleared_once u q p) = value s q * value s p).
    { clear p. intros p. unfold cleared_once. rewrite value_total.
      induction p as [|[m c] p IH]; simpl; [ring|]. rewrite IH.
      destruct (divided u m) as [n|] eqn:found; [|rewrite value_scaled; ring].
      rewrite (value_divided s u m n found). simpl.
      rewrite <- (Rmult_1_l (monomial_value s n)) at 1. rewrite <- one. ring. }
    unfold cleared. apply N.iter_invariant; [|easy]. intros r IH. rewrite once.
    intros [zero|?]%Rmult_integral; [rewrite zero in one; lra|auto].
  Qed.
End Values.
